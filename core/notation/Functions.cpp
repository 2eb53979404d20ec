#include "core/notation/Functions.h"

#include "core/notation/Operators.h"

#include <cfloat>
#include <climits>
#include <map>
#include <numbers>

namespace kernelpad::notation {
namespace {

using Arguments = std::vector<AnyColumn>;
using std::numbers::pi;

struct Function
{
    std::size_t arity;
    std::function<AnyColumn(Arguments &)> build;
};

Column<double> real(Arguments &arguments, std::size_t index)
{
    return convert<double>(std::move(arguments[index]));
}

Function one(double (*function)(double))
{
    return {1, [=](Arguments &in) { return map(function, real(in, 0)); }};
}

Function test(bool (*function)(double))
{
    return {1, [=](Arguments &in) { return map([=](double x) { return Signed{function(x)}; }, real(in, 0)); }};
}

Function two(double (*function)(double, double))
{
    return {2, [=](Arguments &in) { return map(function, real(in, 0), real(in, 1)); }};
}

Function three(double (*function)(double, double, double))
{
    return {3, [=](Arguments &in) { return map(function, real(in, 0), real(in, 1), real(in, 2)); }};
}

/// Applies a function that keeps integers as integers.
template<typename Generic>
AnyColumn typed(Generic function, AnyColumn left, AnyColumn right)
{
    return withCommonType(std::move(left), std::move(right),
                          [&](auto a, auto b) { return AnyColumn(map(function, std::move(a), std::move(b))); });
}

template<typename Generic>
Function typed(Generic function)
{
    return {2, [=](Arguments &in) { return typed(function, std::move(in[0]), std::move(in[1])); }};
}

constexpr auto smaller = [](auto a, auto b) { return std::min(a, b); };
constexpr auto larger = [](auto a, auto b) { return std::max(a, b); };

constexpr auto ceilDivide = []<typename T>(T a, T b) -> T {
    const T quotient = divide(a, b);
    if constexpr (isReal<T>)
        return std::ceil(quotient);
    else
        return quotient + (quotient * b != a && (a > 0) == (b > 0) ? 1 : 0);
};

AnyColumn clamp(Arguments &in)
{
    return typed(smaller, typed(larger, std::move(in[0]), std::move(in[1])), std::move(in[2]));
}

AnyColumn absolute(Arguments &in)
{
    return typed([]<typename T>(T a, T zero) { return a <= zero ? subtract(zero, a) : a; }, std::move(in[0]),
                 constant<Signed>(0));
}

AnyColumn timesPowerOfTwo(Arguments &in)
{
    return map([](double x, Signed power) { return std::scalbln(x, power); }, real(in, 0),
               wholeNumbers(std::move(in[1])));
}

double smoothstep(double low, double high, double x)
{
    const double t = std::min(std::max((x - low) / (high - low), 0.0), 1.0);
    return t * t * (3 - 2 * t);
}

const std::map<std::string, Function> &functions()
{
    static const std::map<std::string, Function> table{
        {"abs", {1, absolute}},
        {"acos", one(std::acos)},
        {"acosh", one(std::acosh)},
        {"asin", one(std::asin)},
        {"asinh", one(std::asinh)},
        {"atan", one(std::atan)},
        {"atan2", two(std::atan2)},
        {"atanh", one(std::atanh)},
        {"cbrt", one(std::cbrt)},
        {"ceil", one(std::ceil)},
        {"ceil_div", typed(ceilDivide)},
        {"clamp", {3, clamp}},
        {"copysign", two(std::copysign)},
        {"cos", one(std::cos)},
        {"cosh", one(std::cosh)},
        {"cospi", one([](double x) { return std::cos(pi * x); })},
        {"degrees", one([](double x) { return x * 180 / pi; })},
        {"erf", one(std::erf)},
        {"erfc", one(std::erfc)},
        {"exp", one(std::exp)},
        {"exp10", one([](double x) { return std::pow(10, x); })},
        {"exp2", one(std::exp2)},
        {"expm1", one(std::expm1)},
        {"fabs", one(std::fabs)},
        {"fdim", two(std::fdim)},
        {"floor", one(std::floor)},
        {"fma", three(std::fma)},
        {"fmax", two(std::fmax)},
        {"fmin", two(std::fmin)},
        {"fmod", two(std::fmod)},
        {"hypot", two(std::hypot)},
        {"isfinite", test([](double x) { return std::isfinite(x); })},
        {"isinf", test([](double x) { return std::isinf(x); })},
        {"isnan", test([](double x) { return std::isnan(x); })},
        {"ldexp", {2, timesPowerOfTwo}},
        {"log", one(std::log)},
        {"log10", one(std::log10)},
        {"log1p", one(std::log1p)},
        {"log2", one(std::log2)},
        {"mad", three([](double a, double b, double c) { return a * b + c; })},
        {"max", typed(larger)},
        {"min", typed(smaller)},
        {"mix", three([](double a, double b, double t) { return a + (b - a) * t; })},
        {"pow", two(std::pow)},
        {"pown", two(std::pow)},
        {"powr", two(std::pow)},
        {"radians", one([](double x) { return x * pi / 180; })},
        {"remainder", two(std::remainder)},
        {"rint", one(std::rint)},
        {"round", one(std::round)},
        {"round_up", typed([](auto a, auto b) { return multiply(ceilDivide(a, b), b); })},
        {"rsqrt", one([](double x) { return 1 / std::sqrt(x); })},
        {"sign", one([](double x) { return double((x > 0) - (x < 0)); })},
        {"sin", one(std::sin)},
        {"sinh", one(std::sinh)},
        {"sinpi", one([](double x) { return std::sin(pi * x); })},
        {"smoothstep", three(smoothstep)},
        {"sqrt", one(std::sqrt)},
        {"step", two([](double edge, double x) { return x < edge ? 0.0 : 1.0; })},
        {"tan", one(std::tan)},
        {"tanh", one(std::tanh)},
        {"tgamma", one(std::tgamma)},
        {"trunc", one(std::trunc)},
    };
    return table;
}

} // namespace

AnyColumn call(const std::string &name, std::vector<AnyColumn> arguments)
{
    const auto found = functions().find(name);
    if (found == functions().end()) {
        std::vector<std::string> names{"rand", "randint", "normal",   "sum", "count", "slices",
                                       "rows", "cols",    "popcount", "clz", "ctz",   "rotate"};
        for (const auto &[known, function] : functions())
            names.push_back(known);
        fail(Status::BadInput, "unknown function '{}'{}", shortened(name), suggestion(name, names));
    }
    requireArguments(name, arguments.size(), found->second.arity);
    return found->second.build(arguments);
}

void requireArguments(std::string_view function, std::size_t given, std::size_t wanted)
{
    if (given != wanted)
        fail(Status::BadInput, "{}() takes {}, not {}", function, formatCount(wanted, "argument"), given);
}

std::optional<Number> builtInConstant(std::string_view name)
{
    static const std::map<std::string_view, Number> constants{
        {"true", Signed{1}},
        {"false", Signed{0}},
        {"nan", double(NAN)},
        {"NAN", double(NAN)},
        {"inf", double(INFINITY)},
        {"INFINITY", double(INFINITY)},
        {"M_PI", pi},
        {"M_PI_F", double(float(pi))},
        {"M_E", std::numbers::e},
        {"M_E_F", double(float(std::numbers::e))},
        {"M_SQRT2", std::numbers::sqrt2},
        {"FLT_MAX", double(FLT_MAX)},
        {"FLT_MIN", double(FLT_MIN)},
        {"FLT_EPSILON", double(FLT_EPSILON)},
        {"DBL_MAX", DBL_MAX},
        {"DBL_MIN", DBL_MIN},
        {"DBL_EPSILON", DBL_EPSILON},
        {"INT_MAX", Signed{INT_MAX}},
        {"INT_MIN", Signed{INT_MIN}},
        {"UINT_MAX", Unsigned{UINT_MAX}},
        {"LONG_MAX", Signed{INT64_MAX}},
        {"LONG_MIN", Signed{INT64_MIN}},
        {"ULONG_MAX", Unsigned{UINT64_MAX}},
    };
    const auto found = constants.find(name);
    return found == constants.end() ? std::nullopt : std::optional(found->second);
}

} // namespace kernelpad::notation
