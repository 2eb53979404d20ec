#pragma once

#include <span>
#include <string_view>
#include <vector>

// Reads a source that has no comments, without a preprocessor. What these return points into the text.
namespace kernelpad {

using TokenSpan = std::span<const std::string_view>;

/// A source's tokens, sorted by the kind of line that they are on. Other directives are left out.
struct SourceTokens
{
    struct Macro
    {
        std::string_view name;
        std::vector<std::string_view> body; ///< It starts with the parameters, if there are any.
    };

    std::vector<std::string_view> code;       ///< The tokens outside directives.
    std::vector<Macro> macros;                ///< Each `#define` that has a body, in the order of the source.
    std::vector<std::string_view> conditions; ///< What follows `#if`, `#ifdef`, `#ifndef` and `#elif`.

    static SourceTokens of(std::string_view text);
};

std::vector<std::string_view> tokenise(std::string_view text);
/// The position of the bracket that closes the one at `open`, or the end.
std::size_t closingBracket(TokenSpan tokens, std::size_t open);
/// Splits at the commas outside brackets. No tokens give no parts.
std::vector<TokenSpan> splitAtCommas(TokenSpan tokens);
/// The position of the `>` that closes the `<` at `open`, or the end. It may be a `>>` that also closes an inner one.
std::size_t closingAngle(TokenSpan tokens, std::size_t open);
/// The name and the body of each function that the code defines, in order.
std::vector<std::pair<std::string_view, TokenSpan>> functionsIn(TokenSpan code);

} // namespace kernelpad
