#pragma once

#include "core/model/ElementType.h"
#include "core/notation/Expression.h"

namespace kernelpad {

/// What computes the lanes of an element: one expression for all, or braces as in C, such as `{1, 2, 3}` and
/// `{.position = rand(), .mass = 1}`.
class Formula
{
public:
    explicit Formula(Expression forAll);
    static Formula parse(std::string_view text);

    /// The expression for each lane; null for a lane that the braces leave at zero. Throws if the braces do not suit
    /// the type.
    std::vector<const Expression *> forLanes(const ElementType &type) const;
    void collectNames(std::set<std::string> &names) const;

private:
    struct Part
    {
        std::string field;              ///< Empty for the whole element.
        std::vector<Expression> values; ///< One expression for each of the field's lanes, or one for all of them.
    };

    Formula() = default;

    std::vector<Part> m_parts;
};

} // namespace kernelpad
