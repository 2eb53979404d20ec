#pragma once

#include "core/model/Scalar.h"

#include <set>
#include <vector>

namespace kernelpad {

/// The syntax tree of a C expression.
struct Expression
{
    enum class Kind { Literal, Name, Unary, Binary, Conditional, Cast, Call, Index };

    Kind kind = Kind::Literal;
    std::string text;   ///< The name, operator, function or type. A hidden argument is "args.NAME".
    Number value;       ///< The value of a literal.
    std::string member; ///< The "y" of `v.y` and `x[j].y`, or a longer path into a struct.
    std::vector<Expression> operands;
    int depth = 1;

    static Expression parse(std::string_view source);

    /// Adds the names that the expression reads, other than those that its own sum() calls bind.
    void collectNames(std::set<std::string> &names) const;
};

/// Splits at the commas that are outside brackets, and trims the parts. Blank text has no parts.
std::vector<std::string> splitList(std::string_view text);

/// "a * (b + 1)"
std::string productText(std::vector<std::string> factors);

} // namespace kernelpad
