#include "core/helpers/analyzer/lowering/Lowering.h"

#include "core/base/Outcome.h"
#include "core/helpers/analyzer/lowering/CodeWriter.h"
#include "core/helpers/analyzer/lowering/Simplifying.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <llvm/IR/DebugInfoMetadata.h>
#include <regex>

namespace kernelpad::inference {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Opcode = llvm::Instruction;

Lanes zerosOf(const llvm::Type *type)
{
    const auto *vector = dyn_cast<llvm::FixedVectorType>(type);
    const unsigned bits = type->getScalarSizeInBits();
    return {std::vector<Register>(vector ? vector->getNumElements() : 1),
            static_cast<std::uint8_t>(bits == 0 || bits > 64 ? 64 : bits), type->isFPOrFPVectorTy()};
}

/// Takes the name and the type of the first argument from a mangled name, such as "_Z10atomic_addPU3AS1Vjj".
BuiltInCall callNamed(const std::string &mangled)
{
    static const std::regex length(R"(^_Z(\d{1,3}))");
    static const std::regex firstType(R"(^P?(U3AS(\d))?[rVK]*(U7_Atomic)?(Dv(\d{1,2})_)?(Dh|.))");
    BuiltInCall call{mangled};
    std::smatch match;
    if (!std::regex_search(mangled, match, length))
        return call;
    const std::string rest = match.suffix();
    call.name = rest.substr(0, std::stoul(match[1]));
    const std::string types = rest.substr(call.name.size());
    if (std::regex_search(types, match, firstType)) {
        const std::string type = match[6];
        const std::int64_t lanes = match[5].matched ? std::stol(match[5]) : 1;
        call.isUnsigned = isOneOf(type, "h t j m");
        call.startsWithLocal = match[2] == "3";
        call.elementBytes = (lanes == 3 ? 4 : lanes)
                            * (isOneOf(type, "a c h")    ? 1
                               : isOneOf(type, "s t Dh") ? 2
                               : isOneOf(type, "l m d")  ? 8
                                                         : 4);
    }
    return call;
}

class Lowering
{
public:
    Lowering(llvm::Function &kernel, const KernelInfo &info)
        : m_kernel(kernel)
        , m_info(info)
        , m_layout(kernel.getParent()->getDataLayout())
    {}

    ScalarCode run()
    {
        const llvm::ReversePostOrderTraversal<llvm::Function *> order(&m_kernel);
        for (const llvm::BasicBlock *block : order)
            m_blocks.try_emplace(block, m_blocks.size());
        m_writer.code.blocks.resize(m_blocks.size());
        addArguments();
        for (llvm::BasicBlock *block : order) {
            m_writer.block = m_blocks[block];
            for (llvm::Instruction &instruction : *block) {
                if (const llvm::DebugLoc &where = instruction.getDebugLoc(); where && where.getLine() != 0)
                    m_writer.place = {where.getLine(), where.getCol()};
                Lanes result = translate(instruction);
                m_values[&instruction] = std::move(result);
            }
        }
        const llvm::DominatorTree dominators(m_kernel);
        const llvm::LoopInfo loops(dominators);
        for (llvm::BasicBlock *block : order)
            connect(*block, dominators, loops);
        return std::move(m_writer.code);
    }

private:
    Register addObject(Object object)
    {
        m_writer.code.objects.push_back(std::move(object));
        return m_writer.addressOf(m_writer.code.objects.size() - 1);
    }

    void addArguments()
    {
        m_writer.code.argumentCount = m_info.arguments.size();
        m_writer.code.requiredGroupSize = m_info.requiredGroupSize;
        for (const llvm::Argument &argument : m_kernel.args()) {
            const ArgumentInfo &info = m_info.arguments.at(argument.getArgNo());
            const Register address =
                addObject({info.name, info.space, 0, {}, info.imageDimensions(), info.isPointer(), info.isSampler()});
            m_values[&argument] = argument.getType()->isPointerTy() || argument.use_empty()
                                      ? Lanes{{address}}
                                      : m_writer.load(address, zerosOf(argument.getType()));
        }
    }

    Register addVariable(llvm::GlobalVariable &variable)
    {
        constexpr std::uint64_t largestTable = 1 << 18;
        const bool isLocal = variable.getAddressSpace() == 3;
        const std::string name = variable.getName().str();
        llvm::SmallVector<llvm::DIGlobalVariableExpression *> described;
        variable.getDebugInfo(described);
        Object object{
            described.empty() ? name.substr(name.find('.') + 1) : described[0]->getVariable()->getName().str(),
            isLocal ? AddressSpace::Local : AddressSpace::Constant, m_layout.getTypeAllocSize(variable.getValueType())};
        llvm::Type *byte = llvm::Type::getInt8Ty(variable.getContext());
        for (std::uint64_t at = 0; !isLocal && variable.hasInitializer() && at < std::min(object.size, largestTable);
             ++at) {
            const auto *value = llvm::dyn_cast_or_null<llvm::ConstantInt>(
                llvm::ConstantFoldLoadFromConst(variable.getInitializer(), byte, llvm::APInt(64, at), m_layout));
            object.initial.push_back(static_cast<std::byte>(value ? value->getZExtValue() : 0));
        }
        return addObject(std::move(object));
    }

    Lanes valueOf(llvm::Value *value)
    {
        if (const auto known = m_values.find(value); known != m_values.end())
            return known->second;
        Lanes result = zerosOf(value->getType());
        if (const auto *whole = dyn_cast<llvm::ConstantInt>(value)) {
            result.registers[0] = m_writer.integer(whole->getValue().sextOrTrunc(64).getSExtValue());
        } else if (const auto *real = dyn_cast<llvm::ConstantFP>(value)) {
            result.registers[0] = m_writer.real(real->getValueAPF().convertToDouble());
        } else if (auto *variable = dyn_cast<llvm::GlobalVariable>(value)) {
            result.registers[0] = addVariable(*variable);
            m_values[value] = result;
        } else if (auto *expression = dyn_cast<llvm::ConstantExpr>(value)) {
            return compute(*llvm::cast<llvm::Operator>(expression));
        } else if (const auto *constant = dyn_cast<llvm::Constant>(value); constant && value->getType()->isVectorTy()) {
            for (unsigned lane = 0; lane < result.size(); ++lane)
                result.registers[lane] = valueOf(constant->getAggregateElement(lane))[0];
        }
        return result;
    }

    Register addressFor(llvm::GEPOperator &step)
    {
        Register address = valueOf(step.getPointerOperand())[0];
        for (auto part = llvm::gep_type_begin(step); part != llvm::gep_type_end(step); ++part) {
            const Register index = valueOf(part.getOperand())[0];
            llvm::StructType *record = part.getStructTypeOrNull();
            const std::uint64_t bytes =
                record ? m_layout.getStructLayout(record)->getElementOffset(m_writer.code[index].constant)
                       : m_layout.getTypeAllocSize(part.getIndexedType()).getFixedSize();
            address = m_writer.plus(
                address, m_writer.times(record ? m_writer.integer(1) : index, static_cast<std::int64_t>(bytes)));
        }
        return address;
    }

    /// The address of an access, after a check of each index into an array on the way to it.
    Register accessed(llvm::Value *pointer)
    {
        const Register address = valueOf(pointer)[0];
        for (auto *step = dyn_cast<llvm::GEPOperator>(pointer); step;
             step = dyn_cast<llvm::GEPOperator>(step->getPointerOperand())) {
            const llvm::Type *outer = nullptr;
            for (auto part = llvm::gep_type_begin(step); part != llvm::gep_type_end(step); ++part) {
                if (outer && outer->isArrayTy() && !isa<llvm::Constant>(part.getOperand()))
                    m_writer.emit({Op::CheckIndex, valueOf(part.getOperand())[0], address, 0,
                                   static_cast<std::int64_t>(outer->getArrayNumElements())});
                outer = part.getIndexedType();
            }
        }
        return address;
    }

    Lanes compare(llvm::CmpInst::Predicate predicate, Lanes a, Lanes b, const Lanes &like)
    {
        using Test = llvm::CmpInst;
        const bool isNegated =
            predicate == Test::ICMP_NE || predicate == Test::FCMP_ONE || Test::isUnordered(predicate);
        predicate = isNegated ? Test::getInversePredicate(predicate) : predicate;
        if (predicate == Test::FCMP_OGT || predicate == Test::FCMP_OGE || llvm::ICmpInst::isGT(predicate)
            || llvm::ICmpInst::isGE(predicate))
            std::swap(a, b);
        const bool isStrict = Test::isStrictPredicate(predicate);
        const bool isOrder = isStrict || Test::isNonStrictPredicate(predicate);
        const Op op = a.isReal ? (!isOrder   ? Op::RealEqual
                                  : isStrict ? Op::RealLess
                                             : Op::RealLessOrEqual)
                               : (!isOrder   ? Op::Equal
                                  : isStrict ? Op::Less
                                             : Op::LessOrEqual);
        const Lanes result = m_writer.each(op, like, a, b, Test::isUnsigned(predicate));
        return isNegated ? m_writer.each(Op::Xor, like, result, {{m_writer.integer(-1)}}) : result;
    }

    /// For what may also be a constant expression.
    Lanes compute(llvm::Operator &operation)
    {
        static const std::map<unsigned, std::pair<Op, bool>> binary{
            {Opcode::Add, {Op::Add, false}},           {Opcode::Sub, {Op::Subtract, false}},
            {Opcode::Mul, {Op::Multiply, false}},      {Opcode::SDiv, {Op::Divide, false}},
            {Opcode::UDiv, {Op::Divide, true}},        {Opcode::SRem, {Op::Remainder, false}},
            {Opcode::URem, {Op::Remainder, true}},     {Opcode::Shl, {Op::ShiftLeft, false}},
            {Opcode::AShr, {Op::ShiftRight, false}},   {Opcode::LShr, {Op::ShiftRight, true}},
            {Opcode::And, {Op::And, false}},           {Opcode::Or, {Op::Or, false}},
            {Opcode::Xor, {Op::Xor, false}},           {Opcode::FAdd, {Op::RealAdd, false}},
            {Opcode::FSub, {Op::RealSubtract, false}}, {Opcode::FMul, {Op::RealMultiply, false}},
            {Opcode::FDiv, {Op::RealDivide, false}}};
        const unsigned opcode = operation.getOpcode();
        const auto in = [&](unsigned index) { return valueOf(operation.getOperand(index)); };
        Lanes like = zerosOf(operation.getType());
        if (const auto found = binary.find(opcode); found != binary.end())
            return m_writer.each(found->second.first, like, in(0), in(1), found->second.second);
        if (opcode == Opcode::BitCast)
            return m_writer.reinterpreted(in(0), like);
        if (Opcode::isCast(opcode))
            return m_writer.converted(in(0), like, opcode == Opcode::ZExt || opcode == Opcode::UIToFP);
        if (auto *step = dyn_cast<llvm::GEPOperator>(&operation))
            return {{addressFor(*step)}};
        if (opcode == Opcode::FNeg)
            return m_writer.each(Op::RealSubtract, like, like, in(0));
        if (opcode == Opcode::Select)
            return m_writer.select(in(0), in(1), in(2));
        return opcode == Opcode::Freeze ? in(0) : like;
    }

    Lanes call(llvm::CallInst &instruction)
    {
        if (auto *block = dyn_cast<llvm::MemIntrinsic>(&instruction)) {
            const auto *copy = dyn_cast<llvm::MemTransferInst>(block);
            const std::uint64_t unit = std::min<std::uint64_t>(block->getDestAlign().valueOrOne().value(), 4);
            m_writer.emit({Op::Copy, accessed(block->getRawDest()), copy ? accessed(copy->getRawSource()) : 0,
                           valueOf(block->getLength())[0], static_cast<std::int64_t>(unit)});
        }
        const llvm::Function *callee = instruction.getCalledFunction();
        const bool isFused = instruction.getIntrinsicID() == llvm::Intrinsic::fmuladd;
        if (!callee || !callee->isDeclaration() || (callee->isIntrinsic() && !isFused))
            return zerosOf(instruction.getType());
        BuiltInCall builtIn = callNamed(isFused ? "fma" : callee->getName().str());
        builtIn.result = zerosOf(instruction.getType());
        for (llvm::Value *argument : instruction.args())
            builtIn.arguments.push_back(builtIn.name.starts_with("atom") && builtIn.arguments.empty()
                                            ? Lanes{{accessed(argument)}}
                                            : valueOf(argument));
        return writeBuiltIn(m_writer, builtIn);
    }

    /// Picks lanes by an index that may vary.
    Lanes pick(llvm::Instruction &instruction)
    {
        const bool inserts = isa<llvm::InsertElementInst>(instruction);
        const Lanes vector = valueOf(instruction.getOperand(0));
        const Register index = valueOf(instruction.getOperand(inserts ? 2 : 1))[0];
        const Instruction known = m_writer.code[index];
        Lanes result = inserts ? vector : zerosOf(instruction.getType());
        for (std::int64_t lane = 0; lane < std::ssize(vector); ++lane) {
            Register &target = result.registers[inserts ? lane : 0];
            const Register source = inserts ? valueOf(instruction.getOperand(1))[0] : vector[lane];
            if (known.op != Op::Constant)
                target = m_writer.emit({Op::Select, m_writer.emit({Op::Equal, index, m_writer.integer(lane)}), source,
                                        target, 0, vector.bits, vector.isReal});
            else if (known.constant == lane)
                target = source;
        }
        return result;
    }

    Lanes translate(llvm::Instruction &instruction)
    {
        Lanes result = zerosOf(instruction.getType());
        if (isa<llvm::PHINode>(instruction))
            return m_writer.each(Op::Phi, result, result);
        if (const auto *variable = dyn_cast<llvm::AllocaInst>(&instruction))
            return {{addObject({"", AddressSpace::Private, m_layout.getTypeAllocSize(variable->getAllocatedType())})}};
        if (auto *load = dyn_cast<llvm::LoadInst>(&instruction))
            return m_writer.load(accessed(load->getPointerOperand()), result);
        if (auto *store = dyn_cast<llvm::StoreInst>(&instruction))
            m_writer.store(accessed(store->getPointerOperand()), valueOf(store->getValueOperand()));
        if (auto *test = dyn_cast<llvm::CmpInst>(&instruction))
            return compare(test->getPredicate(), valueOf(test->getOperand(0)), valueOf(test->getOperand(1)), result);
        if (auto *called = dyn_cast<llvm::CallInst>(&instruction))
            return call(*called);
        if (isa<llvm::InsertElementInst, llvm::ExtractElementInst>(instruction))
            return pick(instruction);
        if (auto *shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
            Lanes both = valueOf(shuffle->getOperand(0));
            std::ranges::copy(valueOf(shuffle->getOperand(1)).registers, std::back_inserter(both.registers));
            for (unsigned lane = 0; lane < result.size(); ++lane)
                result.registers[lane] = shuffle->getMaskValue(lane) < 0 ? 0 : both[shuffle->getMaskValue(lane)];
            return result;
        }
        return compute(llvm::cast<llvm::Operator>(instruction));
    }

    void connect(llvm::BasicBlock &source, const llvm::DominatorTree &dominators, const llvm::LoopInfo &loops)
    {
        m_writer.block = m_blocks[&source];
        Block &block = m_writer.code.blocks[m_writer.block];
        if (const llvm::DomTreeNode *above = dominators.getNode(&source)->getIDom())
            block.dominator = m_blocks[above->getBlock()];
        if (const llvm::Loop *loop = loops.getLoopFor(&source)) {
            block.loop = m_blocks[loop->getHeader()];
            block.outerLoop = loop->getParentLoop() ? m_blocks[loop->getParentLoop()->getHeader()] : noLoop;
        }
        const auto *branch = dyn_cast<llvm::BranchInst>(source.getTerminator());
        block.condition = branch && branch->isConditional() ? valueOf(branch->getCondition())[0] : 0;
        for (unsigned index = 0; branch && index < branch->getNumSuccessors(); ++index) {
            Edge edge{m_blocks[branch->getSuccessor(index)]};
            for (llvm::PHINode &phi : branch->getSuccessor(index)->phis()) {
                const Lanes from = valueOf(phi.getIncomingValueForBlock(&source));
                const Lanes to = valueOf(&phi);
                for (std::size_t lane = 0; lane < to.size(); ++lane)
                    edge.moves.emplace_back(to[lane], from[lane]);
            }
            m_writer.code.blocks[edge.target].predecessors.push_back(m_writer.block);
            block.edges.push_back(std::move(edge));
        }
    }

    llvm::Function &m_kernel;
    const KernelInfo &m_info;
    const llvm::DataLayout &m_layout;
    CodeWriter m_writer;
    llvm::DenseMap<const llvm::BasicBlock *, std::uint32_t> m_blocks;
    llvm::DenseMap<const llvm::Value *, Lanes> m_values;
};

} // namespace

ScalarCode lower(llvm::Function &kernel, const KernelInfo &info)
{
    simplify(kernel);
    return Lowering(kernel, info).run();
}

} // namespace kernelpad::inference
