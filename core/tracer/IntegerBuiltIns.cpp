#include "core/tracer/BuiltIns.h"

#include <bit>

namespace kernelpad::tracer {
namespace {

using Integer = BuiltInCall::Integer;

/// Oclgrind's own function still serves reals.
template<typename Compute>
void replaceByLane(std::string_view name, Compute compute)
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

/// The optimiser makes these of plain C. `compute` gets the operands, and the width in bits.
template<typename Compute>
void addIntrinsic(std::string_view name, bool hasSign, Compute compute)
{
    replaceBuiltIns(name, [=](const BuiltInCall &call) {
        const bool saturates = call.name.find(".sat.") != std::string::npos;
        for (unsigned lane = 0; lane < call.result.num; ++lane) {
            const auto operand = [&](unsigned index) { return call.integer(index, lane, hasSign); };
            const Integer value = compute(operand, static_cast<int>(8 * call.result.size));
            call.setInteger(saturates ? call.saturated(value, hasSign) : value, lane);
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
    replaceByLane("min", [](auto in) { return std::min(in(0), in(1)); });
    replaceByLane("max", [](auto in) { return std::max(in(0), in(1)); });
    replaceByLane("clamp", [](auto in) { return std::min(std::max(in(0), in(1)), in(2)); });
    // It saturates a long wrongly.
    replaceByLane("add_sat", [](auto in) { return in(0) + in(1); });
    replaceByLane("sub_sat", [](auto in) { return in(0) - in(1); });
    replaceByLane("mad_sat", [](auto in) {
        Integer result = 0;
        const bool overflows =
            __builtin_mul_overflow(in(0), in(1), &result) || __builtin_add_overflow(result, in(2), &result);
        return overflows ? Integer(UINT64_MAX) : result; // Only an unsigned one can be so large.
    });
    replaceBuiltIns("bitselect", selectBits);

    addIntrinsic("llvm.abs.*", true, [](auto in, int) { return in(0) < 0 ? -in(0) : in(0); });
    addIntrinsic("llvm.ctpop.*", false, [](auto in, int) { return std::popcount(std::uint64_t(in(0))); });
    for (const bool hasSign : {false, true}) {
        addIntrinsic(hasSign ? "llvm.sadd.sat.*" : "llvm.uadd.sat.*", hasSign,
                     [](auto in, int) { return in(0) + in(1); });
        addIntrinsic(hasSign ? "llvm.ssub.sat.*" : "llvm.usub.sat.*", hasSign,
                     [](auto in, int) { return in(0) - in(1); });
    }
    addIntrinsic("llvm.fshl.*", false, [](auto in, int bits) {
        const auto by = static_cast<int>(in(2) % bits);
        return in(0) << by | in(1) >> (bits - by);
    });
    addIntrinsic("llvm.fshr.*", false, [](auto in, int bits) {
        const auto by = static_cast<int>(in(2) % bits);
        return in(0) << (bits - by) | in(1) >> by;
    });
}

} // namespace kernelpad::tracer
