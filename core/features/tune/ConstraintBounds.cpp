#include "core/features/tune/ConstraintBounds.h"

#include "core/base/Outcome.h"

#include <algorithm>

namespace kernelpad {
namespace {

using Range = ConstraintBounds::Range;
using Kind = Expression::Kind;

/// Below this, a double holds each integer exactly.
constexpr double largestExact = 0x1p53;
constexpr int maxDepth = 500;

bool isKnown(Range range)
{
    return range.low > -largestExact && range.high < largestExact;
}

bool isZero(Range range)
{
    return range.low == 0 && range.high == 0;
}

bool mayBeZero(Range range)
{
    return range.low <= 0 && range.high >= 0;
}

Range truth(bool mayHold, bool mayFail)
{
    return {mayFail ? 0.0 : 1.0, mayHold ? 1.0 : 0.0};
}

/// An unsigned number makes its neighbours wrap around, so it counts as unknown.
Range rangeOf(const Number &number)
{
    const Range range{toDouble(number), toDouble(number), std::holds_alternative<double>(number)};
    return isKnown(range) && !std::holds_alternative<std::uint64_t>(number) ? range : Range();
}

Range hull(Range a, Range b)
{
    return isKnown(a) && isKnown(b) && a.isReal == b.isReal
               ? Range{std::min(a.low, b.low), std::max(a.high, b.high), a.isReal}
               : Range();
}

/// For a function that has its extremes where both operands have theirs.
template<typename Function>
Range atCorners(Range a, Range b, Function function)
{
    if (!isKnown(a) || !isKnown(b))
        return {};
    const auto [low, high] = std::minmax(
        {function(a.low, b.low), function(a.low, b.high), function(a.high, b.low), function(a.high, b.high)});
    const Range range{low, high, a.isReal || b.isReal};
    return isKnown(range) ? range : Range();
}

template<typename Function>
Range atWholeCorners(Range a, Range b, Function function)
{
    return a.isReal || b.isReal ? Range() : atCorners(a, b, [&](double x, double y) {
        return double(function(static_cast<std::int64_t>(x), static_cast<std::int64_t>(y)));
    });
}

template<typename Function>
Range bitwise(Range a, Range b)
{
    return a.low == a.high && b.low == b.high ? atWholeCorners(a, b, Function()) : Range();
}

template<typename Function>
Range monotone(Range a, Range b)
{
    return atCorners(a, b, Function());
}

Range quotient(Range a, Range b)
{
    return mayBeZero(b)           ? Range()
           : a.isReal || b.isReal ? atCorners(a, b, std::divides())
                                  : atWholeCorners(a, b, std::divides());
}

Range modulo(Range a, Range b)
{
    const Range times = quotient(a, b);
    if (!isKnown(times) || times.isReal || a.low < 0 || b.low < 0)
        return {};
    return times.low == times.high ? Range{a.low - times.low * b.high, a.high - times.low * b.low}
                                   : Range{0, b.high - 1};
}

Range shiftedLeft(Range a, Range b)
{
    const auto shift = [](double x, double count) { return std::ldexp(x, static_cast<int>(count)); };
    return b.low < 0 || b.high > 52 || a.isReal || b.isReal ? Range() : atCorners(a, b, shift);
}

Range shiftedRight(Range a, Range b)
{
    return b.low < 0 || b.high > 52 ? Range() : atWholeCorners(a, b, [](auto x, auto count) { return x >> count; });
}

Range less(Range a, Range b)
{
    return isKnown(a) && isKnown(b) ? truth(a.low < b.high, a.high >= b.low) : truth(true, true);
}

Range equal(Range a, Range b)
{
    return isKnown(a) && isKnown(b) ? truth(a.low <= b.high && b.low <= a.high, a.low != b.high || a.high != b.low)
                                    : truth(true, true);
}

Range opposite(Range a)
{
    return truth(mayBeZero(a), !isZero(a));
}

Range absolute(Range a)
{
    return isKnown(a) ? Range{std::max({0.0, a.low, -a.high}), std::max(-a.low, a.high), a.isReal} : Range();
}

Range quotientUp(Range a, Range b)
{
    return a.low < 0 || b.low < 1 ? Range() : atWholeCorners(a, b, [](auto x, auto y) { return (x + y - 1) / y; });
}

/// By the operator or the function, and the number of its operands.
const std::map<std::string, Range (*)(Range, Range)> &operations()
{
    static const std::map<std::string, Range (*)(Range, Range)> table{
        {"+ 1", [](Range a, Range) { return a; }},
        {"- 1",
         [](Range a, Range) {
             return Range{-a.high, -a.low, a.isReal};
         }},
        {"! 1", [](Range a, Range) { return opposite(a); }},
        {"abs 1", [](Range a, Range) { return absolute(a); }},
        {"+ 2", monotone<std::plus<>>},
        {"- 2", monotone<std::minus<>>},
        {"* 2", monotone<std::multiplies<>>},
        {"/ 2", quotient},
        {"% 2", modulo},
        {"<< 2", shiftedLeft},
        {">> 2", shiftedRight},
        {"& 2", bitwise<std::bit_and<>>},
        {"| 2", bitwise<std::bit_or<>>},
        {"^ 2", bitwise<std::bit_xor<>>},
        {"< 2", less},
        {"> 2", [](Range a, Range b) { return less(b, a); }},
        {"<= 2", [](Range a, Range b) { return opposite(less(b, a)); }},
        {">= 2", [](Range a, Range b) { return opposite(less(a, b)); }},
        {"== 2", equal},
        {"!= 2", [](Range a, Range b) { return opposite(equal(a, b)); }},
        {"&& 2", [](Range a, Range b) { return truth(!isZero(a) && !isZero(b), mayBeZero(a) || mayBeZero(b)); }},
        {"|| 2", [](Range a, Range b) { return truth(!isZero(a) || !isZero(b), mayBeZero(a) && mayBeZero(b)); }},
        {"min 2", [](Range a, Range b) { return atCorners(a, b, [](double x, double y) { return std::min(x, y); }); }},
        {"max 2", [](Range a, Range b) { return atCorners(a, b, [](double x, double y) { return std::max(x, y); }); }},
        {"ceil_div 2", quotientUp},
    };
    return table;
}

/// A text that does not parse is unknown here. Computing it exactly reports the error.
Expression parsed(const std::string &text)
{
    Expression expression{Kind::Call};
    attempt([&] { expression = Expression::parse(text); });
    return expression;
}

} // namespace

class ConstraintBounds::Builder
{
public:
    Builder(std::vector<Step> &steps, const std::vector<SweptName> &swept,
            const std::map<std::string, std::string> &definitions)
        : m_steps(steps)
        , m_swept(swept)
        , m_definitions(definitions)
    {}

    /// Returns the step that has its range.
    std::size_t add(const Expression &expression, int depth = 0)
    {
        if (depth > maxDepth)
            return append({});
        // Bits may equal a negative int, which only the exact computation knows.
        if (expression.kind == Kind::Literal)
            return append({expression.text.starts_with('0') && toDouble(expression.value) >= 0x1p31
                               ? Range()
                               : rangeOf(expression.value)});
        if (expression.kind == Kind::Name && expression.member.empty())
            return addName(expression.text, depth);
        std::vector<std::size_t> in;
        in.reserve(expression.operands.size());
        for (const Expression &operand : expression.operands)
            in.push_back(expression.text == "sum" ? append({}) : add(operand, depth + 1));
        if (expression.kind == Kind::Conditional)
            return append({.operation = hull, .left = in[1], .right = in[2]});
        const auto found = operations().find(format("{} {}", expression.text, in.size()));
        if (found == operations().end() || expression.kind == Kind::Index)
            return append({});
        return append({.operation = found->second, .left = in.front(), .right = in.back()});
    }

private:
    std::size_t append(Step step)
    {
        m_steps.push_back(std::move(step));
        return m_steps.size() - 1;
    }

    std::size_t addName(const std::string &name, int depth)
    {
        if (m_names.contains(name))
            return m_names.at(name);
        m_names[name] = append({}); // For a name that depends on itself.
        if (const auto swept = std::ranges::find(m_swept, name, &SweptName::name); swept != m_swept.end()) {
            Step &step = m_steps.back();
            step.axis = swept->axis;
            for (const std::string &text : swept->texts) {
                const Expression value = parsed(text.starts_with('-') ? text.substr(1) : text);
                const bool isPlain = value.kind == Kind::Literal && !value.text.starts_with("0x");
                const Range range = isPlain ? rangeOf(value.value) : Range();
                step.values.push_back(text.starts_with('-') ? Range{-range.high, -range.low, range.isReal} : range);
            }
        } else if (m_definitions.contains(name)) {
            const std::size_t step = add(parsed(m_definitions.at(name)), depth + 1);
            m_names[name] = step;
        }
        return m_names.at(name);
    }

    std::vector<Step> &m_steps;
    const std::vector<SweptName> &m_swept;
    const std::map<std::string, std::string> &m_definitions;
    std::map<std::string, std::size_t> m_names;
};

ConstraintBounds::ConstraintBounds(const std::vector<std::string> &constraints, const std::vector<SweptName> &swept,
                                   const std::map<std::string, std::string> &definitions)
{
    Builder builder(m_steps, swept, definitions);
    for (const std::string &constraint : constraints)
        m_constraints.push_back(builder.add(parsed(constraint)));
}

bool ConstraintBounds::dependsOn(std::size_t axis) const
{
    return std::ranges::any_of(m_steps, [&](const Step &step) { return !step.values.empty() && step.axis == axis; });
}

bool ConstraintBounds::ruleOut(const std::vector<std::size_t> &first, const std::vector<std::size_t> &last)
{
    for (Step &step : m_steps) {
        if (step.operation) {
            step.range = step.operation(m_steps[step.left].range, m_steps[step.right].range);
        } else if (!step.values.empty()) {
            step.range = step.values[first[step.axis]];
            for (std::size_t at = first[step.axis] + 1; at <= last[step.axis]; ++at)
                step.range = hull(step.range, step.values[at]);
        }
    }
    return std::ranges::any_of(m_constraints, [&](std::size_t step) { return isZero(m_steps[step].range); });
}

} // namespace kernelpad
