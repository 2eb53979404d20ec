#pragma once

#include "core/helpers/analyzer/ParsedSource.h"

namespace kernelpad {

/// Mistakes in calls: arguments that fit no overload of a built-in, a vector that printf is not told about rightly, and
/// a function that has no body.
std::vector<CodeHint> hintsForCalls(const ParsedSource &source, const std::vector<CodeToken> &tokens);

} // namespace kernelpad
