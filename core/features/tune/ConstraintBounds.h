#pragma once

#include "core/notation/Expression.h"

#include <map>

namespace kernelpad {

struct SweptName
{
    std::string name;
    std::size_t axis = 0;
    std::vector<std::string> texts; ///< The name's text for each of the axis's values.
};

/// Evaluates a sweep's constraints on ranges of values, which rules out many configurations at once. An expression that
/// it cannot follow, such as a sum(), is taken to have any value, so it never rules out a configuration that meets the
/// constraints.
class ConstraintBounds
{
public:
    /// All values that an expression may have.
    struct Range
    {
        double low = -std::numeric_limits<double>::infinity();
        double high = std::numeric_limits<double>::infinity();
        bool isReal = false;
    };

    /// `definitions` has the expressions that the other names stand for.
    ConstraintBounds(const std::vector<std::string> &constraints, const std::vector<SweptName> &swept,
                     const std::map<std::string, std::string> &definitions);

    bool dependsOn(std::size_t axis) const;
    /// Whether the constraints fail for every configuration whose position on each axis lies between `first` and
    /// `last`.
    bool ruleOut(const std::vector<std::size_t> &first, const std::vector<std::size_t> &last);

private:
    using Operation = Range (*)(Range, Range);

    /// A constant, the values of an axis, or an operation on earlier steps.
    struct Step
    {
        Range range;
        std::size_t axis = 0;
        std::vector<Range> values;
        Operation operation = nullptr;
        std::size_t left = 0;
        std::size_t right = 0;
    };

    class Builder;

    std::vector<Step> m_steps;
    std::vector<std::size_t> m_constraints;
};

} // namespace kernelpad
