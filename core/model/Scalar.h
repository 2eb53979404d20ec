#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

namespace kernelpad {

enum class ScalarType { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };

/// A value of any scalar type, held exactly.
using Number = std::variant<std::int64_t, std::uint64_t, double>;

__extension__ using Half = _Float16;

template<typename T>
constexpr bool isReal = !std::is_integral_v<T>;

/// The alternative of Number that holds a T. As in C, unsigned types narrower than `int` become signed.
template<typename T>
using Widened =
    std::conditional_t<isReal<T>, double,
                       std::conditional_t<std::is_unsigned_v<T> && sizeof(T) >= 4, std::uint64_t, std::int64_t>>;

/// The unsigned integer that is as wide as T.
template<typename T>
using BitsOf = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                                     std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

/// Calls `function` with a zero of the C++ type that matches `type`.
template<typename Function>
decltype(auto) withType(ScalarType type, Function &&function)
{
    switch (type) {
    case ScalarType::Char: return function(std::int8_t{});
    case ScalarType::UChar: return function(std::uint8_t{});
    case ScalarType::Short: return function(std::int16_t{});
    case ScalarType::UShort: return function(std::uint16_t{});
    case ScalarType::Int: return function(std::int32_t{});
    case ScalarType::UInt: return function(std::uint32_t{});
    case ScalarType::Long: return function(std::int64_t{});
    case ScalarType::ULong: return function(std::uint64_t{});
    case ScalarType::Half: return function(Half{});
    case ScalarType::Float: return function(float{});
    case ScalarType::Double: break;
    }
    return function(double{});
}

template<typename T>
T loadAs(const std::byte *address)
{
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

/// Whether `value` can become a T: a real is rounded but may not overflow, an integer must be whole and in range.
template<typename T, typename From>
bool fits(From value)
{
    if constexpr (isReal<T> && sizeof(T) >= (isReal<From> ? sizeof(From) : sizeof(float))) {
        return true;
    } else if constexpr (isReal<T>) {
        return std::isfinite(double(static_cast<T>(value))) || !std::isfinite(double(value));
    } else if constexpr (isReal<From>) {
        constexpr double end = 2.0 * double(T(1) << (std::numeric_limits<T>::digits - 1));
        return value >= double(std::numeric_limits<T>::min()) && value < end && From(static_cast<T>(value)) == value;
    } else {
        return std::in_range<T>(value);
    }
}

std::string_view nameOf(ScalarType type);
std::optional<ScalarType> scalarTypeNamed(std::string_view name);
std::size_t sizeOf(ScalarType type);
bool isFloating(ScalarType type);

/// The largest value of an integer type, and 1 for a float: what stands for white in a picture.
double fullScaleOf(ScalarType type);

double toDouble(const Number &number);
Number load(ScalarType type, const std::byte *address);
/// Throws, with the cause, unless the number fits.
void store(ScalarType type, const Number &number, std::byte *address);
[[noreturn]] void failToFit(ScalarType type, const Number &number);

/// The shortest text that reads back as the same value of `type`.
std::string formatNumber(const Number &number, ScalarType type = ScalarType::Double);

} // namespace kernelpad
