#pragma once

#include "core/model/Scalar.h"

#include <functional>
#include <vector>

// A compiled expression computes a block of elements at a time. That spreads the cost of interpreting it, and lets
// the compiler vectorise the inner loops.
namespace kernelpad::notation {

using Signed = std::int64_t;
using Unsigned = std::uint64_t;

struct Block
{
    Unsigned first = 0; ///< The index of the first element.
    std::size_t size = 1;
    /// Which elements to compute; null for all. The others sit in a branch not taken, so they may not raise errors.
    const std::uint8_t *active = nullptr;
};

/// Returns one value for each element of a block, valid until the next call.
template<typename T>
using Column = std::function<const T *(const Block &)>;

using AnyColumn = std::variant<Column<Signed>, Column<Unsigned>, Column<double>>;

template<typename T>
Column<T> constant(T value)
{
    return [value, values = std::vector<T>()](const Block &block) mutable {
        if (values.size() < block.size)
            values.resize(block.size, value);
        return values.data();
    };
}

/// Applies `function` to each active element.
template<typename Function, typename... In>
auto map(Function function, Column<In>... inputs)
{
    using Out = std::invoke_result_t<Function, In...>;
    return Column<Out>(
        [function, ... inputs = std::move(inputs), values = std::vector<Out>()](const Block &block) mutable {
            values.resize(block.size);
            [&](Out *__restrict out, std::size_t size, const std::uint8_t *active, const In *__restrict... in) {
                if (active) {
                    for (std::size_t j = 0; j < size; ++j) {
                        if (active[j])
                            out[j] = function(in[j]...);
                    }
                } else {
                    for (std::size_t j = 0; j < size; ++j)
                        out[j] = function(in[j]...);
                }
            }(values.data(), block.size, block.active, inputs(block)...);
            return values.data();
        });
}

inline bool isRealColumn(const AnyColumn &column)
{
    return std::holds_alternative<Column<double>>(column);
}

/// Converts as C does. A real must not be converted to an integer here, since it may not fit.
template<typename T>
Column<T> convert(AnyColumn column)
{
    return std::visit(
        []<typename From>(Column<From> &source) -> Column<T> {
            if constexpr (std::is_same_v<From, T>)
                return std::move(source);
            else
                return map([](From value) { return static_cast<T>(value); }, std::move(source));
        },
        column);
}

/// Calls `build(a, b)` with both columns in the type of C's usual arithmetic conversions.
template<typename Build>
AnyColumn withCommonType(AnyColumn a, AnyColumn b, Build build)
{
    switch (std::max(a.index(), b.index())) {
    case 0: return build(convert<Signed>(std::move(a)), convert<Signed>(std::move(b)));
    case 1: return build(convert<Unsigned>(std::move(a)), convert<Unsigned>(std::move(b)));
    default: return build(convert<double>(std::move(a)), convert<double>(std::move(b)));
    }
}

} // namespace kernelpad::notation
