#include "core/project/SumTerms.h"

#include "core/notation/Value.h"

#include <algorithm>
#include <cfloat>

namespace kernelpad {
namespace {

constexpr std::uint64_t mostValues = 256;

bool isSum(const Expression &expression)
{
    return expression.kind == Expression::Kind::Call && expression.text == "sum";
}

bool hasSum(const Expression &expression)
{
    return isSum(expression) || std::ranges::any_of(expression.operands, hasSum);
}

/// Whether it is one sum, times or divided by something else.
bool isScaledSum(const Expression &expression)
{
    if (expression.kind != Expression::Kind::Binary)
        return isSum(expression);
    const Expression &left = expression.operands[0];
    const Expression &right = expression.operands[1];
    return (isOneOf(expression.text, "* /") && isScaledSum(left) && !hasSum(right))
           || (expression.text == "*" && isScaledSum(right) && !hasSum(left));
}

/// "sum(k, 0, n, fabs(x[k])) / n" for "sum(k, 0, n, x[k]) / n". Empty for a text that is no scaled sum.
std::string withSizesOfTerms(const std::string &text)
{
    if (!isScaledSum(Expression::parse(text)))
        return {};
    const std::size_t open = text.find("sum(") + 4;
    std::size_t close = open;
    for (int depth = 1; close < text.size(); ++close) {
        depth += text[close] == '(' ? 1 : text[close] == ')' ? -1 : 0;
        if (depth == 0)
            break;
    }
    std::vector<std::string> operands = splitList(text.substr(open, close - open));
    if (operands.size() != 4)
        return {};
    const std::string inner = withSizesOfTerms(operands[3]);
    operands[3] = format("fabs({})", inner.empty() ? operands[3] : inner);
    return text.substr(0, open) + join(operands, ", ") + text.substr(close);
}

} // namespace

std::shared_ptr<const DataScale> scaleOfSumFormula(const PlannedArgument &argument, const std::string &expectation,
                                                   Resolver &resolver)
{
    const Buffer &expected = *argument.expected;
    const ScalarType type = expected.type.lanes.at(0).type;
    if (expected.type.isRecord || !isFloating(type) || expected.valueCount() > mostValues)
        return nullptr;
    std::vector<Allowance> allowances;
    // The sizes may overflow where the sum does not. It then has the scale of any other buffer.
    attempt([&] {
        const std::string body = withSizesOfTerms(BufferValue::parse(expectation).body);
        if (body.empty())
            return;
        PlannedArgument terms = argument;
        terms.info.name = "terms of " + argument.info.name;
        const Buffer sizes =
            resolver.expected(terms, format("[{}] {}", join(textsOf(expected.shape), ", "), body)).buffer;
        const std::size_t lanes = sizes.type.lanes.size();
        for (std::uint64_t index = 0; index < sizes.valueCount(); ++index) {
            const double size = std::abs(toDouble(sizes.at({index / lanes, index % lanes})));
            allowances.push_back(
                {std::isfinite(size) ? 4 * (type == ScalarType::Double ? DBL_EPSILON : FLT_EPSILON) * size : 0});
        }
    });
    return allowances.empty() ? nullptr : std::make_shared<const DataScale>(expected, std::move(allowances));
}

} // namespace kernelpad
