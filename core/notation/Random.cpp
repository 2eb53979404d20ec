#include "core/notation/Random.h"

#include "core/notation/Functions.h"
#include "core/notation/Operators.h"

#include <numbers>

namespace kernelpad::notation {
namespace {

__extension__ using Wide = unsigned __int128;

double unitInterval(Unsigned bits)
{
    return double(static_cast<Signed>(bits >> 11)) * 0x1p-53;
}

template<typename T>
double uniform(Unsigned bits, double low, double high)
{
    if (!(low < high) || !std::isfinite(high - low))
        fail(Status::BadInput, "rand(lo, hi) needs finite ends with lo below hi, not {} and {}", low, high);
    const double value = low + unitInterval(bits) * (high - low);
    return double(static_cast<T>(value)) < high ? value : low;
}

template<typename T>
T uniformInteger(Unsigned bits, T low, T high)
{
    if (low >= high)
        fail(Status::BadInput, "randint(lo, hi) needs lo below hi, not {} and {}", low, high);
    const Unsigned span = static_cast<Unsigned>(high) - static_cast<Unsigned>(low);
    return static_cast<T>(static_cast<Unsigned>(low) + static_cast<Unsigned>(Wide{bits} * span >> 64));
}

/// The last bit of std::log differs between C libraries and processors.
double portableLog(double x)
{
    int exponent = 0;
    double mantissa = std::frexp(x, &exponent);
    if (mantissa < std::numbers::sqrt2 / 2) {
        mantissa *= 2;
        --exponent;
    }
    const double z = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    for (int term = 21; term > 0; term -= 2)
        series = series * z * z + 1.0 / term;
    return 2 * z * series + exponent * std::numbers::ln2;
}

/// Marsaglia's polar method.
double normal(Unsigned bits, double mean, double deviation)
{
    if (!(deviation >= 0))
        fail(Status::BadInput, "normal(mean, sd) needs an sd of at least 0, not {}", deviation);
    for (Unsigned draw = 0;; draw += 2) {
        const double x = 2 * unitInterval(randomBits(bits, draw)) - 1;
        const double y = 2 * unitInterval(randomBits(bits, draw + 1)) - 1;
        const double square = x * x + y * y;
        if (square > 0 && square < 1)
            return mean + deviation * x * std::sqrt(-2 * portableLog(square) / square);
    }
}

} // namespace

Unsigned randomStream(Unsigned seed, std::string_view name)
{
    Unsigned stream = randomBits(seed, 0);
    for (const char letter : name)
        stream = randomBits(stream, static_cast<unsigned char>(letter));
    return stream;
}

bool isRandomFunction(std::string_view name)
{
    return isOneOf(name, "rand randint normal");
}

AnyColumn callRandom(std::string_view name, Column<Unsigned> bits, std::vector<AnyColumn> arguments, ScalarType target)
{
    if (arguments.empty() && name == "rand"
        && target == ScalarType::Float) { // The usual case needs no check of its ends.
        return map(
            [](Unsigned random) { return static_cast<float>(unitInterval(random)) < 1 ? unitInterval(random) : 0; },
            std::move(bits));
    }
    if (arguments.empty() && name != "randint")
        arguments = {constant(0.0), constant(1.0)};
    requireArguments(name, arguments.size(), 2);
    const auto draw = [&]<typename T>(auto function, Column<T> first, Column<T> second) {
        return AnyColumn(map(function, std::move(bits), std::move(first), std::move(second)));
    };
    if (name == "randint") {
        if (std::holds_alternative<Column<Unsigned>>(arguments[1]) && !isRealColumn(arguments[0])) {
            const auto either = [](Unsigned random, Unsigned low, Unsigned high) {
                return uniformInteger(random, low, high);
            };
            return draw(either, convert<Unsigned>(std::move(arguments[0])), convert<Unsigned>(std::move(arguments[1])));
        }
        return draw([](Unsigned random, Signed low, Signed high) { return uniformInteger(random, low, high); },
                    wholeNumbers(std::move(arguments[0])), wholeNumbers(std::move(arguments[1])));
    }
    const auto drawReal = [&](auto function) {
        return draw(function, convert<double>(std::move(arguments[0])), convert<double>(std::move(arguments[1])));
    };
    if (name == "normal")
        return drawReal(normal);
    if (target == ScalarType::Float)
        return drawReal([](Unsigned random, double low, double high) { return uniform<float>(random, low, high); });
    return drawReal(target == ScalarType::Half ? uniform<Half> : uniform<double>);
}

} // namespace kernelpad::notation
