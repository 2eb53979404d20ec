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

} // namespace kernelpad::tracer
