#include "core/helpers/analyzer/spir/AddressSpaces.h"

#include "core/base/Text.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace kernelpad::spir {
namespace {

constexpr unsigned undecided = ~0U;

bool isGeneric(const llvm::Type *type)
{
    return type->isPointerTy() && type->getPointerAddressSpace() == Generic;
}

llvm::PointerType *movedTo(unsigned space, llvm::Type *pointer)
{
    return llvm::PointerType::getWithSamePointeeType(llvm::cast<llvm::PointerType>(pointer), space);
}

/// Whether it holds a generic pointer, and its address goes nowhere.
bool isPointerVariable(const llvm::Value *value)
{
    const auto *variable = llvm::dyn_cast<llvm::AllocaInst>(value);
    return variable && isGeneric(variable->getAllocatedType())
           && llvm::all_of(variable->uses(), [](const llvm::Use &use) {
                  return llvm::isa<llvm::LoadInst>(use.getUser())
                         || (llvm::isa<llvm::StoreInst>(use.getUser()) && use.getOperandNo() == 1);
              });
}

/// Makes a call of a built-in function call the overload for the pointers that it has now.
void chooseOverload(llvm::CallInst &call)
{
    llvm::Function *callee = call.getCalledFunction();
    llvm::Module &module = *call.getModule();
    std::vector<llvm::Type *> types;
    for (const llvm::Value *argument : call.args())
        types.push_back(argument->getType());
    if (callee->isVarArg() || callee->getFunctionType()->params().equals(types))
        return;
    if (llvm::isa<llvm::MemIntrinsic>(call)) {
        types = llvm::isa<llvm::MemSetInst>(call) ? std::vector{types[0], types[2]}
                                                  : std::vector{types[0], types[1], types[2]};
        call.setCalledFunction(llvm::Intrinsic::getDeclaration(&module, call.getIntrinsicID(), types));
        return;
    }
    std::string symbol = callee->getName().str();
    const auto pointer = llvm::find_if(types, [](const llvm::Type *type) { return type->isPointerTy(); });
    const std::string space = format("U3AS{}", (*pointer)->getPointerAddressSpace());
    const std::size_t at = symbol.find("U3AS4");
    at == std::string::npos ? symbol.append("." + space) : symbol.replace(at, space.size(), space);
    llvm::FunctionCallee overload = module.getOrInsertFunction(
        symbol, llvm::FunctionType::get(call.getType(), types, false), callee->getAttributes());
    llvm::cast<llvm::Function>(overload.getCallee()->stripPointerCasts())->setCallingConv(callee->getCallingConv());
    call.setCalledFunction(overload);
}

class SpaceInference
{
public:
    explicit SpaceInference(llvm::Function &kernel)
        : m_all(instructionsOf(kernel))
    {
        for (llvm::Instruction *instruction : m_all) {
            if (isGeneric(instruction->getType()) || isPointerVariable(instruction))
                m_spaces[instruction] = undecided;
        }
        for (bool hasChanged = true; std::exchange(hasChanged, false);) {
            for (llvm::Instruction *instruction : m_all) {
                if (const auto known = m_spaces.find(instruction); known != m_spaces.end()) {
                    const unsigned space = meet(known->second, spaceFromInputs(*instruction));
                    hasChanged = std::exchange(known->second, space) != space || hasChanged;
                }
            }
            // What is only ever null or unset may as well be global.
            hasChanged = hasChanged || settleUndecided();
        }
    }

    /// Returns whether any pointer has changed.
    bool apply()
    {
        std::vector<llvm::Instruction *> moved;
        llvm::copy_if(m_all, std::back_inserter(moved), [this](auto *each) { return hasMoved(each); });
        for (llvm::Instruction *instruction : moved) {
            const unsigned space = m_spaces.lookup(instruction);
            if (auto *variable = llvm::dyn_cast<llvm::AllocaInst>(instruction)) {
                variable->setAllocatedType(movedTo(space, variable->getAllocatedType()));
                variable->mutateType(variable->getAllocatedType()->getPointerTo());
            } else {
                instruction->mutateType(movedTo(space, instruction->getType()));
            }
        }
        for (llvm::Instruction *instruction : m_all)
            conformOperands(*instruction);
        for (llvm::Instruction *instruction : moved) {
            if (llvm::isa<llvm::AddrSpaceCastInst>(instruction))
                replace(
                    instruction,
                    llvm::IRBuilder<>(instruction).CreateBitCast(instruction->getOperand(0), instruction->getType()));
        }
        return !moved.empty();
    }

private:
    static unsigned meet(unsigned a, unsigned b) { return a == undecided || a == b ? b : b == undecided ? a : Generic; }

    bool settleUndecided()
    {
        bool hasAny = false;
        for (auto &entry : m_spaces) {
            hasAny = hasAny || entry.second == undecided;
            entry.second = entry.second == undecided ? Global : entry.second;
        }
        return hasAny;
    }

    bool hasMoved(const llvm::Value *value) const
    {
        return m_spaces.count(value) > 0 && m_spaces.lookup(value) != Generic;
    }

    unsigned spaceOf(const llvm::Value *value) const
    {
        if (llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(value))
            return undecided;
        return m_spaces.count(value) > 0 ? m_spaces.lookup(value) : Generic;
    }

    /// For a variable, this is the space of what it holds.
    unsigned spaceFromInputs(const llvm::Instruction &instruction) const
    {
        unsigned space = undecided;
        if (const auto *cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&instruction))
            return cast->getSrcAddressSpace();
        if (llvm::isa<llvm::LoadInst>(instruction))
            return llvm::isa<llvm::AllocaInst>(instruction.getOperand(0)) ? spaceOf(instruction.getOperand(0))
                                                                          : Generic;
        if (llvm::isa<llvm::AllocaInst>(instruction)) {
            for (const llvm::User *user : instruction.users())
                space = meet(space, llvm::isa<llvm::StoreInst>(user) ? spaceOf(user->getOperand(0)) : undecided);
            return space;
        }
        if (!llvm::isa<llvm::GetElementPtrInst, llvm::BitCastInst, llvm::PHINode, llvm::SelectInst>(instruction))
            return Generic;
        for (const llvm::Value *operand : instruction.operand_values())
            space = meet(space, operand->getType()->isPointerTy() ? spaceOf(operand) : undecided);
        return space;
    }

    /// The address space that an instruction needs a pointer to have now; `undecided` if any will do.
    static unsigned spaceNeeded(const llvm::Instruction &user, const llvm::Use &operand)
    {
        if (llvm::isa<llvm::StoreInst>(user) && operand.getOperandNo() == 0)
            return user.getOperand(1)->getType()->getNonOpaquePointerElementType()->getPointerAddressSpace();
        if (llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::CallInst>(user))
            return undecided;
        if (llvm::isa<llvm::GetElementPtrInst, llvm::BitCastInst, llvm::PHINode, llvm::SelectInst>(user))
            return user.getType()->getPointerAddressSpace();
        if (!llvm::isa<llvm::ICmpInst>(user))
            return Generic;
        const auto spaceAt = [&](unsigned index) {
            const llvm::Value *side = user.getOperand(index);
            return llvm::isa<llvm::ConstantData>(side) ? undecided : side->getType()->getPointerAddressSpace();
        };
        return meet(spaceAt(0), spaceAt(1));
    }

    void conformOperands(llvm::Instruction &user) const
    {
        for (llvm::Use &operand : user.operands()) {
            const bool isBlank = llvm::isa<llvm::ConstantData>(operand) && isGeneric(operand->getType());
            if (!isBlank && (!hasMoved(operand) || llvm::isa<llvm::AllocaInst>(operand)))
                continue;
            const unsigned space = spaceNeeded(user, operand);
            if (space == undecided || space == operand->getType()->getPointerAddressSpace())
                continue;
            const auto *merge = llvm::dyn_cast<llvm::PHINode>(&user);
            llvm::IRBuilder<> builder(merge ? merge->getIncomingBlock(operand)->getTerminator() : &user);
            llvm::PointerType *type = movedTo(space, operand->getType());
            operand.set(isBlank ? llvm::ConstantPointerNull::get(type) : builder.CreateAddrSpaceCast(operand, type));
        }
        if (auto *call = llvm::dyn_cast<llvm::CallInst>(&user))
            chooseOverload(*call);
    }

    std::vector<llvm::Instruction *> m_all;
    llvm::DenseMap<const llvm::Value *, unsigned> m_spaces;
};

constexpr std::array taggedSpaces{Global, Local, Private};
constexpr unsigned tagShift = 62;

/// Replaces an access through a generic pointer with a choice among three accesses.
void dispatch(llvm::Instruction &access)
{
    const auto pointer = llvm::find_if(access.operands(), [&](const llvm::Use &operand) {
        return isGeneric(operand->getType()) && !(llvm::isa<llvm::StoreInst>(access) && operand.getOperandNo() == 0);
    });
    auto *call = llvm::dyn_cast<llvm::CallInst>(&access);
    if (pointer == access.op_end() || (call && call->getFunctionType()->isVarArg()))
        return;
    llvm::BasicBlock *head = access.getParent();
    llvm::BasicBlock *tail = llvm::SplitBlock(head, &access);
    head->getTerminator()->eraseFromParent();
    llvm::IRBuilder<> builder(head);
    builder.SetCurrentDebugLocation(access.getDebugLoc());
    llvm::Value *bits = builder.CreatePtrToInt(*pointer, builder.getInt64Ty());
    llvm::Value *address = builder.CreateAnd(bits, (std::uint64_t{1} << tagShift) - 1);
    llvm::SwitchInst *choice = builder.CreateSwitch(builder.CreateLShr(bits, tagShift), tail);
    llvm::PHINode *result = access.use_empty() ? nullptr : llvm::PHINode::Create(access.getType(), 3, "", &access);
    std::vector<llvm::Instruction *> copies;
    for (const Space space : taggedSpaces) {
        auto *side = llvm::BasicBlock::Create(access.getContext(), "", head->getParent(), tail);
        space == Global ? choice->setDefaultDest(side) : choice->addCase(builder.getInt64(copies.size()), side);
        builder.SetInsertPoint(side);
        llvm::Instruction *copy = copies.emplace_back(access.clone());
        copy->setOperand(pointer->getOperandNo(),
                         builder.CreateIntToPtr(address, movedTo(space, (*pointer)->getType())));
        builder.Insert(copy);
        builder.CreateBr(tail);
        if (call)
            chooseOverload(*llvm::cast<llvm::CallInst>(copy));
        if (result)
            result->addIncoming(copy, side);
    }
    replace(&access, result);
    for (llvm::Instruction *copy : copies) // A copy of memory has a second pointer.
        dispatch(*copy);
}

} // namespace

void inferAddressSpaces(llvm::Function &kernel)
{
    // The first round shows which variables' addresses go nowhere.
    for (int round = 0; round < 3 && SpaceInference(kernel).apply(); ++round)
        removeDeadInstructions(kernel);
}

void tagGenericPointers(llvm::Function &kernel)
{
    for (llvm::Instruction *instruction : instructionsOf(kernel)) {
        if (llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::CallInst>(instruction))
            dispatch(*instruction);
    }
    for (llvm::Instruction *instruction : instructionsOf(kernel)) {
        auto *cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(instruction);
        if (!cast)
            continue;
        llvm::IRBuilder<> builder(cast);
        llvm::Value *bits = builder.CreatePtrToInt(cast->getOperand(0), builder.getInt64Ty());
        const std::uint64_t tag = (llvm::find(taggedSpaces, cast->getSrcAddressSpace()) - taggedSpaces.begin()) % 3;
        bits = cast->getSrcAddressSpace() == Generic ? builder.CreateAnd(bits, (std::uint64_t{1} << tagShift) - 1)
                                                     : builder.CreateOr(bits, tag << tagShift);
        replace(cast, builder.CreateIntToPtr(bits, cast->getType()));
    }
}

} // namespace kernelpad::spir
