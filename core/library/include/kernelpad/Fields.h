#pragma once

#include "Core.h"

#include <complex>
#include <type_traits>
#include <utility>

// Finds the fields of a plain struct, by initialising it from a list of numbers. Not for use by programs.
namespace kernelpad::compute::detail {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/// Converts to any number and to nothing else, so a list of these reaches into nested structs, arrays and vectors.
template<std::size_t>
struct AnyNumber
{
    template<typename T, typename = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
    constexpr operator T() const // NOLINT(google-explicit-constructor)
    {
        if constexpr (std::is_enum_v<T>)
            return static_cast<T>(static_cast<std::underlying_type_t<T>>(sampleNumber));
        else
            return static_cast<T>(sampleNumber);
    }
};

struct Anything
{
    template<typename T>
    operator T() const; // NOLINT(google-explicit-constructor)
};

template<typename T, typename Positions, typename = void, typename... More>
inline constexpr bool takes = false;
template<typename T, std::size_t... At, typename... More>
inline constexpr bool
    takes<T, std::index_sequence<At...>, std::void_t<decltype(T{AnyNumber<0 * At>()..., More()...})>, More...> = true;

/// The most numbers that T can be initialised from. The answer must be known to lie from Low to High.
template<typename T, std::size_t Low, std::size_t High>
constexpr std::size_t numbersIn()
{
    constexpr std::size_t middle = (Low + High + 1) / 2;
    if constexpr (Low == High)
        return Low;
    else if constexpr (takes<T, std::make_index_sequence<middle>>)
        return numbersIn<T, middle, High>();
    else
        return numbersIn<T, Low, middle - 1>();
}

template<typename T, std::size_t... At>
const void *sampleOf(std::index_sequence<At...>)
{
    if constexpr (sizeof...(At) == 0 || takes<T, std::index_sequence<At...>, void, Anything>) {
        return nullptr; // It has a member that is no number, such as one with a constructor.
    } else {
        static const T sample{AnyNumber<0 * At>()...};
        return &sample;
    }
}

template<typename T>
inline constexpr bool isComplex = false;
template<typename T>
inline constexpr bool isComplex<std::complex<T>> = true;

template<typename T>
const void *sampleOf()
{
    if constexpr (isComplex<std::remove_cv_t<T>>) {
        constexpr auto part = static_cast<typename T::value_type>(sampleNumber);
        static const T sample(part, part);
        return &sample;
    } else if constexpr ((std::is_aggregate_v<T> || std::is_arithmetic_v<T>)&&!std::is_array_v<
                             T> && sizeof(T) <= largestSample) {
        return sampleOf<T>(std::make_index_sequence<numbersIn<T, 0, sizeof(T)>()>());
    } else {
        return nullptr;
    }
}

#pragma GCC diagnostic pop

} // namespace kernelpad::compute::detail
