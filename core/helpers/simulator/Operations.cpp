#include "core/helpers/simulator/Operations.h"

#include "core/base/Text.h"

namespace kernelpad::tracer {

namespace {

constexpr std::string_view mathematicalFunctions =
    "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos cosh cospi degrees divide erf erfc "
    "exp exp10 exp2 expm1 fdim fmod fract hypot ldexp lgamma lgamma_r log log10 log1p log2 pow pown powr radians recip "
    "remainder remquo rootn rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma";

std::uint32_t flopsOfFunction(std::string_view name, std::uint32_t lanes)
{
    for (const std::string_view prefix : {"native_", "half_", "fast_"})
        name.remove_prefix(name.starts_with(prefix) ? prefix.size() : 0);
    const std::map<std::string_view, std::uint32_t> composed{{"llvm.fmuladd", 2 * lanes},
                                                             {"fma", 2 * lanes},
                                                             {"mad", 2 * lanes},
                                                             {"sincos", 2 * lanes},
                                                             {"dot", 2 * lanes - 1},
                                                             {"length", 2 * lanes},
                                                             {"distance", 3 * lanes},
                                                             {"normalize", 3 * lanes},
                                                             {"mix", 3 * lanes},
                                                             {"smoothstep", 7 * lanes},
                                                             {"cross", 9}};
    return composed.contains(name) ? composed.at(name) : isOneOf(name, mathematicalFunctions) ? lanes : 0;
}

Operation operationOfFunction(std::string_view name, Operation simple)
{
    if (isOneOf(name, "barrier work_group_barrier"))
        return Operation::Barrier;
    if (name.starts_with("native_") || name.starts_with("half_") || name == "rsqrt")
        return Operation::NativeFunction;
    if (isOneOf(name, "pow powr pown rootn tgamma lgamma lgamma_r"))
        return Operation::Power;
    if (isOneOf(name, "exp exp2 exp10 sqrt length distance normalize"))
        return Operation::Function;
    if (isOneOf(name, mathematicalFunctions) || name == "sincos")
        return isOneOf(name, "degrees radians fdim fract ldexp") ? simple : Operation::LongFunction;
    const bool isFree = std::ranges::any_of(split("get_ atom vload vstore llvm.dbg llvm.lifetime llvm.mem", ' '),
                                            [&](std::string_view start) { return name.starts_with(start); });
    return isFree ? Operation::None : simple;
}

bool indexesPrivateArray(const llvm::Instruction &instruction)
{
    const auto *step = llvm::dyn_cast_or_null<llvm::GEPOperator>(llvm::getLoadStorePointerOperand(&instruction));
    return step && step->getPointerAddressSpace() == oclgrind::AddrSpacePrivate && !step->hasAllConstantIndices();
}

} // namespace

std::uint32_t flopsOf(const llvm::Instruction &instruction, const std::string &builtIn)
{
    if (!instruction.getType()->isFPOrFPVectorTy())
        return 0;
    if (instruction.isBinaryOp())
        return lanesOf(instruction.getType());
    if (builtIn.empty())
        return 0;
    return flopsOfFunction(builtIn,
                           std::max(lanesOf(instruction.getType()), lanesOf(instruction.getOperand(0)->getType())));
}

Operation operationOf(const llvm::Instruction &instruction, const std::string &builtIn)
{
    using Code = llvm::Instruction;
    const bool isDouble = instruction.getType()->getScalarType()->isDoubleTy();
    const Operation simple = isDouble ? Operation::DoubleArithmetic : Operation::Arithmetic;
    if (!builtIn.empty())
        return operationOfFunction(builtIn, simple);
    if (instruction.isIntDivRem())
        return llvm::isa<llvm::Constant>(instruction.getOperand(1)) ? Operation::Indexing : Operation::IntegerDivision;
    switch (instruction.getOpcode()) {
    case Code::FDiv:
    case Code::FRem: return Operation::Division;
    case Code::FPExt:
    case Code::FPTrunc:
        return isDouble || instruction.getOperand(0)->getType()->getScalarType()->isDoubleTy()
                   ? Operation::DoubleConversion
                   : simple;
    case Code::FAdd:
    case Code::FSub:
    case Code::FMul:
    case Code::FCmp:
    case Code::FPToSI:
    case Code::FPToUI:
    case Code::Xor:
    case Code::Select: return simple;
    case Code::Load:
    case Code::Store: return indexesPrivateArray(instruction) ? Operation::PrivateArray : Operation::None;
    default: break;
    }
    return instruction.isBinaryOp() || llvm::isa<llvm::ICmpInst>(instruction) ? Operation::Indexing : Operation::None;
}

} // namespace kernelpad::tracer
