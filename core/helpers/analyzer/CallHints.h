#pragma once

#include "core/helpers/analyzer/ParsedSource.h"

namespace kernelpad {

/// Finds mistakes in calls: arguments that fit no overload of a built-in, a printf format that does not match a vector
/// argument, and a function that has no body.
std::vector<CodeHint> hintsForCalls(const ParsedSource &source, const std::vector<CodeToken> &tokens);

} // namespace kernelpad
