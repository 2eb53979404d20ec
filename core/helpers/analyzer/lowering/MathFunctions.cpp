#include "core/helpers/analyzer/lowering/ScalarCode.h"

#include <numbers>

namespace kernelpad::inference {

std::span<const MathFunction> mathFunctions()
{
    using std::numbers::pi;
    static const std::vector<MathFunction> table{
        {"sqrt", [](double x, double) { return std::sqrt(x); }, true},
        {"rsqrt", [](double x, double) { return 1 / std::sqrt(x); }, true},
        {"recip", [](double x, double) { return 1 / x; }, true},
        {"log", [](double x, double) { return std::log(x); }, true},
        {"log2", [](double x, double) { return std::log2(x); }, true},
        {"log10", [](double x, double) { return std::log10(x); }, true},
        {"log1p", [](double x, double) { return std::log1p(x); }, true},
        {"pow", [](double x, double y) { return std::pow(x, y); }, true},
        {"powr", [](double x, double y) { return std::pow(x, y); }, true},
        {"exp", [](double x, double) { return std::exp(x); }, false, true},
        {"exp2", [](double x, double) { return std::exp2(x); }, false, true},
        {"exp10", [](double x, double) { return std::pow(10, x); }, false, true},
        {"expm1", [](double x, double) { return std::expm1(x); }},
        {"cbrt", [](double x, double) { return std::cbrt(x); }},
        {"fabs", [](double x, double) { return std::fabs(x); }},
        {"floor", [](double x, double) { return std::floor(x); }},
        {"ceil", [](double x, double) { return std::ceil(x); }},
        {"round", [](double x, double) { return std::round(x); }},
        {"rint", [](double x, double) { return std::rint(x); }},
        {"trunc", [](double x, double) { return std::trunc(x); }},
        {"fract", [](double x, double) { return x - std::floor(x); }},
        {"sin", [](double x, double) { return std::sin(x); }},
        {"cos", [](double x, double) { return std::cos(x); }},
        {"tan", [](double x, double) { return std::tan(x); }},
        {"sinpi", [](double x, double) { return std::sin(pi * x); }},
        {"cospi", [](double x, double) { return std::cos(pi * x); }},
        {"asin", [](double x, double) { return std::asin(x); }},
        {"acos", [](double x, double) { return std::acos(x); }},
        {"atan", [](double x, double) { return std::atan(x); }},
        {"atan2", [](double y, double x) { return std::atan2(y, x); }},
        {"tanh", [](double x, double) { return std::tanh(x); }},
        {"erf", [](double x, double) { return std::erf(x); }},
        {"hypot", [](double x, double y) { return std::hypot(x, y); }},
        {"fmod", [](double x, double y) { return std::fmod(x, y); }},
        {"fmin", [](double x, double y) { return std::fmin(x, y); }},
        {"fmax", [](double x, double y) { return std::fmax(x, y); }},
        {"copysign", [](double x, double y) { return std::copysign(x, y); }},
        {"sign", [](double x, double) { return double((x > 0) - (x < 0)); }},
        {"step", [](double edge, double x) { return x < edge ? 0.0 : 1.0; }},
        {"divide", [](double x, double y) { return x / y; }},
    };
    return table;
}

} // namespace kernelpad::inference
