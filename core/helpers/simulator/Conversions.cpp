// Oclgrind rounds a negative number the wrong way, rounds a long twice, and saturates a NaN to the lowest integer.

#include "core/helpers/simulator/BuiltIns.h"

#include <cmath>

namespace kernelpad::tracer {
namespace {

using Integer = BuiltInCall::Integer;

/// The letter after `_rt`.
char roundingOf(const std::string &name, char usual)
{
    const std::size_t at = name.find("_rt");
    return at == std::string::npos ? usual : name.at(at + 3);
}

void convertToInteger(const BuiltInCall &call)
{
    const bool saturates = call.name.find("_sat") != std::string::npos;
    const char rounding = roundingOf(call.name, 'z');
    const auto rounded = [&](double x) -> Integer {
        constexpr double beyondAny = 0x1p70;
        const double whole = rounding == 'e'   ? x - std::remainder(x, 1.0)
                             : rounding == 'p' ? std::ceil(x)
                             : rounding == 'n' ? std::floor(x)
                                               : std::trunc(x);
        return std::isnan(x) ? 0 : static_cast<Integer>(std::abs(x) < beyondAny ? whole : std::copysign(beyondAny, x));
    };
    for (unsigned lane = 0; lane < call.result.num; ++lane) {
        const Integer value = call.isOfReals() ? rounded(call.real(0, lane)) : call.integer(0, lane);
        call.setInteger(saturates ? call.saturated(value, !call.name.starts_with("convert_u")) : value, lane);
    }
}

template<typename Real>
void convertToReal(const BuiltInCall &call)
{
    static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold any long exactly");
    constexpr Real infinity = std::numeric_limits<Real>::infinity();
    const char rounding = roundingOf(call.name, 'e');
    for (unsigned lane = 0; lane < call.result.num; ++lane) {
        const long double exact =
            call.isOfReals() ? call.real(0, lane) : static_cast<long double>(call.integer(0, lane));
        auto value = static_cast<Real>(exact);
        if (value > exact && (rounding == 'n' || (rounding == 'z' && exact > 0)))
            value = std::nextafter(value, -infinity);
        else if (value < exact && (rounding == 'p' || (rounding == 'z' && exact < 0)))
            value = std::nextafter(value, infinity);
        call.result.setFloat(value, lane);
    }
}

} // namespace

void mendConversions()
{
    replaceBuiltIns("convert_char* convert_short* convert_int* convert_long* convert_u*", convertToInteger);
    replaceBuiltIns("convert_float*", convertToReal<float>);
    replaceBuiltIns("convert_double*", convertToReal<double>);
}

} // namespace kernelpad::tracer
