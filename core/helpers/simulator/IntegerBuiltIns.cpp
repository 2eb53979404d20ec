#include "core/helpers/simulator/BuiltIns.h"

namespace kernelpad::tracer {
namespace {

using Integer = BuiltInCall::Integer;

/// Oclgrind's own function still serves reals.
template<typename Compute>
void replaceForIntegers(std::string_view name, Compute compute)
{
    replaceBuiltIns(name, [=](const BuiltInCall &call) {
        if (call.isOfReals())
            return call.forward();
        for (unsigned lane = 0; lane < call.result.num; ++lane) {
            const auto operand = [&](unsigned index) { return call.integer(index, lane); };
            call.setInteger(call.saturated(compute(operand), call.isSigned()), lane);
        }
    });
}

/// For reals, Oclgrind selects among the bits of doubles.
void selectBits(const BuiltInCall &call)
{
    for (unsigned lane = 0; lane < call.result.num; ++lane) {
        const Integer mask = call.integer(2, lane, false);
        call.setInteger((call.integer(0, lane, false) & ~mask) | (call.integer(1, lane, false) & mask), lane);
    }
}

} // namespace

void mendIntegerFunctions()
{
    // Oclgrind reads past a scalar that goes with a vector.
    replaceForIntegers("min", [](auto in) { return std::min(in(0), in(1)); });
    replaceForIntegers("max", [](auto in) { return std::max(in(0), in(1)); });
    replaceForIntegers("clamp", [](auto in) { return std::min(std::max(in(0), in(1)), in(2)); });
    // It saturates a long wrongly.
    replaceForIntegers("add_sat", [](auto in) { return in(0) + in(1); });
    replaceForIntegers("sub_sat", [](auto in) { return in(0) - in(1); });
    replaceForIntegers("mad_sat", [](auto in) {
        Integer result = 0;
        const bool overflows =
            __builtin_mul_overflow(in(0), in(1), &result) || __builtin_add_overflow(result, in(2), &result);
        return overflows ? Integer(UINT64_MAX) : result; // Only an unsigned one can be so large.
    });
    replaceBuiltIns("bitselect", selectBits);
}

} // namespace kernelpad::tracer
