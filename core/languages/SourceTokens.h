#pragma once

#include "core/languages/Outline.h"

// Reads a source that has no comments, without a preprocessor. What these return points into the text.
namespace kernelpad {

/// A line that ends in a backslash is joined with the next.
std::vector<std::string_view> logicalLines(std::string_view text);
std::vector<std::string_view> tokenise(std::string_view text);
/// The position of the bracket that closes the one at `open`, or the end.
std::size_t closingBracket(TokenSpan tokens, std::size_t open);
/// The name and the body of each function that the code defines, in order.
std::vector<std::pair<std::string_view, TokenSpan>> functionsIn(TokenSpan code);

} // namespace kernelpad
