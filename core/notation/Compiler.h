#pragma once

#include "core/notation/Column.h"
#include "core/notation/Expression.h"
#include "core/notation/Scope.h"

#include <stop_token>

namespace kernelpad::notation {

/// What an expression is computed for.
struct Target
{
    /// The shape of the fill. Without a shape, `i`, `row`, `col` and `slice` have no special meaning.
    Shape shape;
    std::size_t lane = 0;
    bool hasLanes = false; ///< Whether `lane` has its special meaning even without a shape.
    ScalarType type = ScalarType::Double;
    Unsigned randomStream = 0;
    std::stop_token stop;
    std::string_view laneName;
};

/// Looks the names up and checks the types, once. Errors that depend on the element come when the column is called.
AnyColumn compile(const Expression &expression, Scope &scope, const Target &target);

} // namespace kernelpad::notation
