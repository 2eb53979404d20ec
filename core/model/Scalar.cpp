#include "core/model/Scalar.h"

#include "core/base/Outcome.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace kernelpad {
namespace {

constexpr std::array<std::string_view, 11> names{"char", "uchar", "short", "ushort", "int",   "uint",
                                                 "long", "ulong", "half",  "float",  "double"};

std::string formatHalf(double value)
{
    if (value == std::trunc(value)) // 65500 would read back as 65504 too, but would mislead.
        return format("{}", value);
    for (int digits = 1;; ++digits) {
        const std::string text = format("{:.{}g}", value, digits);
        double read = 0;
        std::from_chars(text.data(), text.data() + text.size(), read);
        if (double(static_cast<Half>(read)) == value || digits == 5)
            return format("{}", read);
    }
}

} // namespace

std::string_view nameOf(ScalarType type)
{
    return names.at(static_cast<std::size_t>(type));
}

std::optional<ScalarType> scalarTypeNamed(std::string_view name)
{
    const auto *found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<ScalarType>(found - names.begin()));
}

std::size_t sizeOf(ScalarType type)
{
    return withType(type, [](auto zero) { return sizeof zero; });
}

bool isFloating(ScalarType type)
{
    return type >= ScalarType::Half;
}

double fullScaleOf(ScalarType type)
{
    return withType(type, []<typename T>(T) {
        if constexpr (isReal<T>)
            return 1.0;
        else
            return double(std::numeric_limits<T>::max());
    });
}

double toDouble(const Number &number)
{
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

Number load(ScalarType type, const std::byte *address)
{
    return withType(type, [&]<typename T>(T) { return Number(static_cast<Widened<T>>(loadAs<T>(address))); });
}

void store(ScalarType type, const Number &number, std::byte *address)
{
    withType(type, [&]<typename T>(T) {
        std::visit(
            [&](auto value) {
                if (!fits<T>(value))
                    failToFit(type, number);
                const auto narrowed = static_cast<T>(value);
                std::memcpy(address, &narrowed, sizeof narrowed);
            },
            number);
    });
}

void failToFit(ScalarType type, const Number &number)
{
    const double real = toDouble(number);
    if (!isFloating(type) && real != std::trunc(real))
        fail(Status::BadInput, "{} is not a whole number, which {} needs", formatNumber(number), nameOf(type));
    const std::string range = withType(type, [&]<typename T>(T) {
        if constexpr (isReal<T>)
            return i18n("largest {}", type == ScalarType::Half ? "65504" : "3.4028235e+38");
        else
            return i18n("{} to {}", +std::numeric_limits<T>::min(), +std::numeric_limits<T>::max());
    });
    fail(Status::BadInput, "{} does not fit in {} ({})", formatNumber(number), nameOf(type), range);
}

std::string formatNumber(const Number &number, ScalarType type)
{
    const double *real = std::get_if<double>(&number);
    if (real && std::isnan(*real))
        return "nan";
    if (real && *real == 0 && std::signbit(*real))
        return "-0.0"; // "-0" would read back as the integer 0.
    if (real && type == ScalarType::Half)
        return formatHalf(*real);
    if (real && type == ScalarType::Float)
        return format("{}", static_cast<float>(*real));
    return std::visit([](auto value) { return format("{}", value); }, number);
}

} // namespace kernelpad
