#include "core/notation/SharedSums.h"

#include "core/base/Outcome.h"
#include "core/base/System.h"
#include "core/notation/Bits.h"
#include "core/notation/Compiler.h"
#include "core/notation/MatrixProduct.h"
#include "core/notation/Random.h"

#include <algorithm>
#include <cmath>

namespace kernelpad::notation {
namespace {

/// Below this, a fill is quick anyway.
constexpr std::uint64_t fewestSharingElements = 4096;

bool callsAny(const Expression &expression, bool (*isWanted)(std::string_view))
{
    return (expression.kind == Expression::Kind::Call && isWanted(expression.text))
           || std::ranges::any_of(expression.operands,
                                  [&](const Expression &operand) { return callsAny(operand, isWanted); });
}

/// Whether the only names of the fill that it reads are among `allowed`.
bool readsOnly(const Expression &expression, std::string_view allowed)
{
    std::set<std::string> names;
    expression.collectNames(names);
    return std::ranges::all_of(names,
                               [&](const std::string &name) { return !isFillName(name) || isOneOf(name, allowed); });
}

Expression withNameReplaced(Expression expression, const std::string &name, const Expression &replacement)
{
    if (expression.kind == Expression::Kind::Name && expression.text == name && expression.member.empty())
        return replacement;
    for (Expression &operand : expression.operands)
        operand = withNameReplaced(std::move(operand), name, replacement);
    return expression;
}

} // namespace

Expression SharedSums::withResults(Expression expression)
{
    if (m_shape.size() != 2 || std::ranges::min(m_shape) < 8 || productOf(m_shape) < fewestSharingElements)
        return expression;
    if (expression.kind != Expression::Kind::Call || expression.text != "sum") {
        for (Expression &operand : expression.operands)
            operand = withResults(std::move(operand));
        return expression;
    }
    // An error may lie in a branch that no element takes. If not, the element that meets it names it.
    std::optional<Expression> result;
    attempt([&] { result = resultOf(expression); });
    throwIfStopped(m_context.stop);
    return result.value_or(std::move(expression));
}

std::optional<Symbol> SharedSums::find(const std::string &name)
{
    return m_results.contains(name) ? m_results.at(name) : m_context.scope.find(name);
}

bool SharedSums::isReal(const Expression &expression) const
{
    return isRealColumn(compile(expression, m_context.scope, {.shape = m_shape}));
}

Buffer SharedSums::filled(const Expression &expression, const Shape &shape) const
{
    const ElementType type = ElementType::of(ScalarType::Double);
    const auto bytes = std::make_shared<Bytes>(productOf(shape) * type.size);
    fill(expression, type, shape, {m_context.scope, m_context.name, m_context.seed, m_context.stop}, bytes->data());
    return {type, shape, bytes};
}

std::optional<Expression> SharedSums::resultOf(const Expression &sum)
{
    if (callsAny(sum, isRandomFunction) || !isReal(sum))
        return {};
    const bool isOfRow = readsOnly(sum, "row");
    const std::optional<Buffer> values = isOfRow ? filled(sum, {m_shape[0], 1}) : productOfMatrices(sum);
    if (!values)
        return {};
    const std::string name = format("the sum {}", m_results.size());
    m_results[name] = *values;
    return Expression{
        .kind = Expression::Kind::Index, .text = name, .operands = {Expression::parse(isOfRow ? "row" : "i")}};
}

std::optional<Buffer> SharedSums::productOfMatrices(const Expression &sum)
{
    const std::string &counter = sum.operands[0].text;
    const Expression &term = sum.operands[3];
    if (term.kind != Expression::Kind::Binary || term.text != "*" || isFillName(counter)
        || callsAny(term, [](std::string_view name) { return name == "sum" || isBitFunction(name); })
        || !readsOnly(sum.operands[1], "") || !readsOnly(sum.operands[2], ""))
        return {};
    const bool isSwapped = !readsOnly(term.operands[0], "row");
    const Expression &left = term.operands[isSwapped ? 1 : 0];
    const Expression &right = term.operands[isSwapped ? 0 : 1];
    const double first = toDouble(filled(sum.operands[1], {1}).at({}));
    const double count = toDouble(filled(sum.operands[2], {1}).at({})) - first;
    const auto rows = double(m_shape[0]);
    const auto columns = double(m_shape[1]);
    if (!readsOnly(left, "row") || !readsOnly(right, "col") || !(count >= 8) || first != std::trunc(first)
        || count != std::trunc(count)
        || sizeof(double) * (count * (rows + columns) + rows * columns) > double(availableMemory()) / 2)
        return {};

    const ProductSizes sizes{m_shape[0], static_cast<std::uint64_t>(count), m_shape[1]};
    const auto counted = [&](const Expression &factor, const char *name) {
        return withNameReplaced(factor, counter, Expression::parse(format("{} + {:.0f}", name, first)));
    };
    const Buffer a = filled(counted(left, "col"), {sizes.rows, sizes.terms});
    const Buffer b = filled(counted(right, "row"), {sizes.terms, sizes.columns});
    const auto product = std::make_shared<Bytes>(productOf(m_shape) * sizeof(double));
    multiply(reinterpret_cast<const double *>(a.bytes->data()), reinterpret_cast<const double *>(b.bytes->data()),
             reinterpret_cast<double *>(product->data()), sizes, m_context.stop, m_context.progress);
    return Buffer{a.type, m_shape, product};
}

} // namespace kernelpad::notation
