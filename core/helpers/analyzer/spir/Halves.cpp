#include "core/helpers/analyzer/spir/Halves.h"

#include "core/base/Text.h"

#include <regex>

namespace kernelpad::spir {
namespace {

bool isHalf(const llvm::Value *value)
{
    return value->getType()->getScalarType()->isHalfTy();
}

llvm::Type *widened(llvm::Type *type)
{
    return type->getScalarType()->isHalfTy() ? type->getWithNewType(llvm::Type::getFloatTy(type->getContext())) : type;
}

/// The plugin converts between any two of the real types.
llvm::Value *convertReal(llvm::IRBuilder<> &builder, llvm::Value *value, llvm::Type *to)
{
    if (value->getType() == to)
        return value;
    const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(to);
    return callBuiltIn(builder,
                       format("_Z14kernelpad_real{}_{}_{}", value->getType()->getScalarSizeInBits(),
                              to->getScalarSizeInBits(), vector ? vector->getNumElements() : 1),
                       to, {value});
}

llvm::Value *callWithFloats(llvm::IRBuilder<> &builder, llvm::CallInst &call, const std::vector<llvm::Value *> &wide)
{
    llvm::Type *result = widened(call.getType());
    if (call.getIntrinsicID() != llvm::Intrinsic::not_intrinsic)
        return builder.CreateIntrinsic(call.getIntrinsicID(), {result}, wide);
    const std::string name = builtInNameOf(call);
    const std::string symbol = call.getCalledFunction()->getName().str();
    const std::string types = std::regex_replace(symbol.substr(symbol.find(name) + name.size()), std::regex("Dh"), "f");
    const std::string wideName = std::regex_replace(name, std::regex("^convert_half"), "convert_float");
    // A test of a vector gives integers that are as wide as the vector's lanes.
    if (result->isVectorTy() && result->isIntOrIntVectorTy(16) && !name.starts_with("convert_"))
        return builder.CreateTrunc(
            callBuiltIn(builder, format("_Z{}{}{}", name.size(), name, types), result->getWithNewBitWidth(32), wide),
            result);
    return callBuiltIn(builder, format("_Z{}{}{}", wideName.size(), wideName, types), result, wide);
}

bool computesWithHalves(const llvm::Instruction &instruction)
{
    if (!isHalf(&instruction) && llvm::none_of(instruction.operand_values(), isHalf))
        return false;
    const std::string name = builtInNameOf(instruction);
    if (!name.empty())
        return !name.starts_with("vload") && !name.starts_with("vstore") && !name.starts_with("shuffle")
               && !isOneOf(name, "select bitselect");
    return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst, llvm::CastInst>(instruction)
           && !llvm::isa<llvm::BitCastInst>(instruction);
}

void computeAsFloats(llvm::Instruction &instruction)
{
    llvm::IRBuilder<> builder(&instruction);
    if (llvm::isa<llvm::FPExtInst, llvm::FPTruncInst>(instruction)) {
        replace(&instruction, convertReal(builder, instruction.getOperand(0), instruction.getType()));
        return;
    }
    auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    std::vector<llvm::Value *> wide;
    for (llvm::Value *operand : call ? call->args() : instruction.operands())
        wide.push_back(convertReal(builder, operand, widened(operand->getType())));
    llvm::Value *result = nullptr;
    if (call) {
        result = callWithFloats(builder, *call, wide);
    } else {
        llvm::Instruction *copy = instruction.clone();
        for (unsigned index = 0; index < wide.size(); ++index)
            copy->setOperand(index, wide[index]);
        copy->mutateType(widened(copy->getType()));
        result = builder.Insert(copy);
    }
    replace(&instruction,
            instruction.getType()->isVoidTy() ? nullptr : convertReal(builder, result, instruction.getType()));
}

/// Oclgrind cannot read a constant of that type.
void spellConstantsAsBits(llvm::Instruction &instruction)
{
    for (llvm::Use &operand : instruction.operands()) {
        auto *constant = llvm::dyn_cast<llvm::Constant>(operand.get());
        if (!constant || !isHalf(constant))
            continue;
        const auto *merge = llvm::dyn_cast<llvm::PHINode>(&instruction);
        llvm::Type *bits = constant->getType()->getWithNewType(llvm::Type::getInt16Ty(constant->getContext()));
        llvm::IRBuilder<> builder(merge ? merge->getIncomingBlock(operand)->getTerminator() : &instruction);
        operand.set(
            builder.Insert(new llvm::BitCastInst(llvm::ConstantExpr::getBitCast(constant, bits), constant->getType())));
    }
}

} // namespace

void computeHalvesAsFloats(llvm::Function &kernel)
{
    for (llvm::Instruction *instruction : instructionsOf(kernel)) {
        if (computesWithHalves(*instruction))
            computeAsFloats(*instruction);
    }
    for (llvm::Instruction *instruction : instructionsOf(kernel))
        spellConstantsAsBits(*instruction);
}

} // namespace kernelpad::spir
