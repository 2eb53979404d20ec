#include "core/notation/Operators.h"

namespace kernelpad::notation {
namespace {

Column<Signed> truth(AnyColumn operand)
{
    return std::visit(
        []<typename T>(Column<T> &column) {
            return map([](T value) { return Signed{value != 0}; }, std::move(column));
        },
        operand);
}

void requireInteger(std::string_view symbol, const AnyColumn &operand)
{
    if (isRealColumn(operand))
        fail(Status::BadInput, "'{}' needs integers{}", symbol,
             symbol == "%" ? i18n(": use fmod(a, b) for floats") : "");
}

template<typename T>
T remainder(T a, T b)
{
    if (b == 0)
        failDivision();
    return std::is_signed_v<T> && b == T(-1) ? 0 : a % b;
}

template<typename T>
T shift(T value, Signed count, bool left)
{
    if (count < 0 || count > 63)
        fail(Status::BadInput, "cannot shift by {}: the count must be 0 to 63", count);
    if (!left)
        return value >> count;
    const auto shifted = static_cast<T>(static_cast<Unsigned>(value) << count);
    if (std::is_signed_v<T> && shifted >> count != value)
        failOverflow();
    return shifted;
}

template<typename T>
AnyColumn sameTyped(std::string_view symbol, Column<T> left, Column<T> right)
{
    const auto apply = [&](auto function) { return AnyColumn(map(function, std::move(left), std::move(right))); };
    if (symbol == "+")
        return apply([](T a, T b) { return add(a, b); });
    if (symbol == "-")
        return apply([](T a, T b) { return subtract(a, b); });
    if (symbol == "*")
        return apply([](T a, T b) { return multiply(a, b); });
    if (symbol == "/")
        return apply([](T a, T b) { return divide(a, b); });
    if constexpr (!isReal<T>) {
        if (symbol == "%")
            return apply([](T a, T b) { return remainder(a, b); });
        if (symbol == "&")
            return apply(std::bit_and<T>());
        if (symbol == "|")
            return apply(std::bit_or<T>());
        if (symbol == "^")
            return apply(std::bit_xor<T>());
    }
    const bool unequal = symbol == "!=";
    const bool less = unequal || symbol[0] == '<';
    const bool greater = unequal || symbol[0] == '>';
    const bool equal = !unequal && symbol.ends_with('=');
    return apply([=](T a, T b) { return Signed{a < b ? less : a > b ? greater : a == b ? equal : unequal}; });
}

template<typename T>
Column<T> choose(Column<Signed> condition, Column<T> whenTrue, Column<T> whenFalse)
{
    return [condition = std::move(condition), whenTrue = std::move(whenTrue), whenFalse = std::move(whenFalse),
            mask = std::vector<std::uint8_t>(), values = std::vector<T>()](const Block &block) mutable {
        mask.resize(block.size);
        values.resize(block.size);
        const Signed *conditions = condition(block);
        for (const bool branch : {true, false}) {
            for (std::size_t j = 0; j < block.size; ++j)
                mask[j] = (!block.active || block.active[j]) && (conditions[j] != 0) == branch;
            const T *results = (branch ? whenTrue : whenFalse)({block.first, block.size, mask.data()});
            for (std::size_t j = 0; j < block.size; ++j) {
                if (mask[j])
                    values[j] = results[j];
            }
        }
        return values.data();
    };
}

} // namespace

void failOverflow()
{
    fail(Status::BadInput, "signed overflow: the result does not fit in 64 bits");
}

void failDivision()
{
    fail(Status::BadInput, "division by zero");
}

AnyColumn unary(std::string_view symbol, AnyColumn operand)
{
    if (symbol == "+")
        return operand;
    if (symbol == "!")
        return binary("==", std::move(operand), constant<Signed>(0));
    if (symbol == "~") {
        requireInteger(symbol, operand);
        return binary("^", std::move(operand), constant<Signed>(-1));
    }
    return binary("*", std::move(operand), constant<Signed>(-1));
}

AnyColumn binary(std::string_view symbol, AnyColumn left, AnyColumn right)
{
    if (symbol == "&&")
        return conditional(std::move(left), truth(std::move(right)), constant<Signed>(0));
    if (symbol == "||")
        return conditional(std::move(left), constant<Signed>(1), truth(std::move(right)));
    if (isOneOf(symbol, "% & | ^ << >>")) {
        requireInteger(symbol, left);
        requireInteger(symbol, right);
    }
    if (symbol == "<<" || symbol == ">>") {
        const auto function = [toLeft = symbol == "<<"](auto value, Signed count) {
            return shift(value, count, toLeft);
        };
        if (std::holds_alternative<Column<Signed>>(left))
            return map(function, convert<Signed>(std::move(left)), wholeNumbers(std::move(right)));
        return map(function, convert<Unsigned>(std::move(left)), wholeNumbers(std::move(right)));
    }
    return withCommonType(std::move(left), std::move(right),
                          [&](auto a, auto b) { return sameTyped(symbol, std::move(a), std::move(b)); });
}

AnyColumn conditional(AnyColumn condition, AnyColumn whenTrue, AnyColumn whenFalse)
{
    return withCommonType(std::move(whenTrue), std::move(whenFalse), [&](auto a, auto b) {
        return AnyColumn(choose(truth(std::move(condition)), std::move(a), std::move(b)));
    });
}

AnyColumn cast(ScalarType type, AnyColumn operand)
{
    return withType(type, [&]<typename T>(T) -> AnyColumn {
        if (!isReal<T> && !isRealColumn(operand)) {
            return map([](Signed value) { return static_cast<Widened<T>>(static_cast<T>(value)); },
                       convert<Signed>(std::move(operand)));
        }
        return map(
            [type](double value) {
                if (!fits<T>(isReal<T> ? value : std::trunc(value)))
                    failToFit(type, std::trunc(value));
                return static_cast<Widened<T>>(static_cast<T>(value));
            },
            convert<double>(std::move(operand)));
    });
}

Column<Signed> wholeNumbers(AnyColumn operand)
{
    // An unsigned value that wrapped below zero reads best as the negative number that was meant.
    if (!isRealColumn(operand))
        return convert<Signed>(std::move(operand));
    return map(
        [](double value) {
            if (!fits<Signed>(value))
                failToFit(ScalarType::Long, value);
            return static_cast<Signed>(value);
        },
        convert<double>(std::move(operand)));
}

} // namespace kernelpad::notation
