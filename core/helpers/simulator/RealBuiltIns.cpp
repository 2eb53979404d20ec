#include "core/helpers/simulator/BuiltIns.h"

#include <cmath>
#include <numbers>

namespace kernelpad::tracer {
namespace {

template<typename Compute>
void replaceForReals(std::string_view name, Compute compute)
{
    replaceBuiltIns(name, [=](const BuiltInCall &call) {
        for (unsigned lane = 0; lane < call.result.num; ++lane)
            call.result.setFloat(compute(call, lane), lane);
    });
}

/// Exact at every multiple of a half, however large.
double sineOfHalfTurns(double x)
{
    const double near = std::remainder(x, 2.0);
    const double folded = std::abs(near) > 0.5 ? std::copysign(1.0, near) - near : near;
    return folded == 0 ? std::copysign(0.0, x) : std::sin(folded * std::numbers::pi);
}

double cosineOfHalfTurns(double x)
{
    const double near = std::abs(std::remainder(x, 2.0));
    return near < 0.25 ? std::cos(near * std::numbers::pi) : std::sin((0.5 - near) * std::numbers::pi);
}

// An explicit instantiation may name a private member.
oclgrind::Memory *memoryOf(const oclgrind::WorkItem &item, unsigned space);

template<auto GetMemory>
struct PrivateMember
{
    friend oclgrind::Memory *memoryOf(const oclgrind::WorkItem &item, unsigned space)
    {
        return (item.*GetMemory)(space);
    }
};
template struct PrivateMember<&oclgrind::WorkItem::getMemory>;

/// To a lane of the ints that the last operand points to.
void storeInt(const BuiltInCall &call, unsigned lane, std::int32_t value)
{
    const unsigned last = call.instruction.arg_size() - 1;
    memoryOf(call.item, call.instruction.getArgOperand(last)->getType()->getPointerAddressSpace())
        ->store(reinterpret_cast<const unsigned char *>(&value), call.operand(last).getPointer() + lane * sizeof value,
                sizeof value);
}

/// OpenCL asks for seven bits of the quotient, and C for only three.
double remainderWithQuotient(const BuiltInCall &call, unsigned lane)
{
    const double x = call.real(0, lane);
    const double y = call.real(1, lane);
    const long double reduced =
        std::fmod(std::abs(static_cast<long double>(x)), 128 * std::abs(static_cast<long double>(y)));
    const long double quotient = std::round((reduced - std::remainder(reduced, std::abs(y))) / std::abs(y));
    const std::int32_t bits = std::isfinite(quotient) ? static_cast<std::int32_t>(quotient) % 128 : 0;
    storeInt(call, lane, std::signbit(x) == std::signbit(y) ? bits : -bits);
    return std::remainder(x, y);
}

} // namespace

void mendRealFunctions()
{
    replaceForReals("ldexp", [](const BuiltInCall &call, unsigned lane) {
        return std::ldexp(call.real(0, lane), static_cast<int>(call.integer(1, lane, true)));
    });
    replaceForReals("sign", [](const BuiltInCall &call, unsigned lane) {
        const double x = call.real(0, lane);
        return std::isnan(x) ? 0 : x == 0 ? x : std::copysign(1.0, x);
    });
    replaceForReals("sinpi",
                    [](const BuiltInCall &call, unsigned lane) { return sineOfHalfTurns(call.real(0, lane)); });
    replaceForReals("cospi",
                    [](const BuiltInCall &call, unsigned lane) { return cosineOfHalfTurns(call.real(0, lane)); });
    replaceForReals("tanpi", [](const BuiltInCall &call, unsigned lane) {
        return sineOfHalfTurns(call.real(0, lane)) / cosineOfHalfTurns(call.real(0, lane));
    });
    replaceForReals("remquo", remainderWithQuotient);
    replaceForReals("lgamma_r", [](const BuiltInCall &call, unsigned lane) {
        int sign = 0;
        const double value = ::lgamma_r(call.real(0, lane), &sign);
        storeInt(call, lane, sign);
        return value;
    });
    replaceBuiltIns("fract", [](const BuiltInCall &call) {
        call.forward();
        for (unsigned lane = 0; lane < call.result.num; ++lane) {
            if (const double x = call.real(0, lane); std::isinf(x) || x == 0)
                call.result.setFloat(std::copysign(0.0, x), lane);
        }
    });
    // Oclgrind asks this of a double, which every float is a normal one of.
    replaceBuiltIns("isnormal", [](const BuiltInCall &call) {
        for (unsigned lane = 0; lane < call.result.num; ++lane) {
            const double x = call.real(0, lane);
            const bool isNormal = call.typeLetter() == 'f' ? std::isnormal(static_cast<float>(x)) : std::isnormal(x);
            call.setInteger(!isNormal ? 0 : call.result.num > 1 ? -1 : 1, lane);
        }
    });
}

} // namespace kernelpad::tracer
