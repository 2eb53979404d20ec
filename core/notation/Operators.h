#pragma once

#include "core/base/Outcome.h"
#include "core/notation/Column.h"

// C's operators on columns. Where C leaves a result undefined, these throw.
namespace kernelpad::notation {

[[noreturn]] void failOverflow();
[[noreturn]] void failDivision();

template<typename T>
T add(T a, T b)
{
    if constexpr (std::is_same_v<T, Signed>) {
        if (__builtin_add_overflow(a, b, &a))
            failOverflow();
        return a;
    } else {
        return a + b;
    }
}

template<typename T>
T subtract(T a, T b)
{
    if constexpr (std::is_same_v<T, Signed>) {
        if (__builtin_sub_overflow(a, b, &a))
            failOverflow();
        return a;
    } else {
        return a - b;
    }
}

template<typename T>
T multiply(T a, T b)
{
    if constexpr (std::is_same_v<T, Signed>) {
        if (__builtin_mul_overflow(a, b, &a))
            failOverflow();
        return a;
    } else {
        return a * b;
    }
}

template<typename T>
T divide(T a, T b)
{
    if (b == 0)
        failDivision();
    if constexpr (std::is_same_v<T, Signed>) {
        if (b == -1)
            return subtract<T>(0, a);
    }
    return a / b;
}

AnyColumn unary(std::string_view symbol, AnyColumn operand);
AnyColumn binary(std::string_view symbol, AnyColumn left, AnyColumn right);
AnyColumn conditional(AnyColumn condition, AnyColumn whenTrue, AnyColumn whenFalse);
AnyColumn cast(ScalarType type, AnyColumn operand);
/// Converts an index or a bound, whose values must be whole and fit in `long`.
Column<Signed> wholeNumbers(AnyColumn operand);

} // namespace kernelpad::notation
