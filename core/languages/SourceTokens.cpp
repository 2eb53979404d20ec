#include "core/languages/SourceTokens.h"

#include "core/base/Text.h"
#include "core/languages/Comments.h"

#include <algorithm>
#include <utility>

namespace kernelpad {

namespace {

/// A line that ends in a backslash is joined with the next.
std::vector<std::string_view> logicalLines(std::string_view text)
{
    std::vector<std::string_view> lines;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        if (at == text.size() || (text[at] == '\n' && (at == 0 || text[at - 1] != '\\'))) {
            lines.push_back(text.substr(start, at - start));
            start = at + 1;
        }
    }
    return lines;
}

} // namespace

std::vector<std::string_view> tokenise(std::string_view text)
{
    std::vector<std::string_view> tokens;
    while (!(text = trimmed(text)).empty()) {
        std::size_t length = 1;
        if (isDigit(text[0])) // C++ allows 1'000.
            length = std::ranges::find_if_not(text, [](char c) { return isNamePart(c) || c == '\''; }) - text.begin();
        else if (isNamePart(text[0]))
            length = std::ranges::find_if_not(text, isNamePart) - text.begin();
        else if (text[0] == '"' || text[0] == '\'')
            length = literalLength(text);
        else if (contains("<>=!+-*/%&|^", text.substr(0, 1)) && text.size() > 1)
            length = text[1] == '=' || (text[1] == text[0] && text[0] != '*') ? 2 : 1;
        if (text[0] != '\\')
            tokens.push_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return tokens;
}

SourceTokens SourceTokens::of(std::string_view text)
{
    SourceTokens source;
    for (const std::string_view line : logicalLines(text)) {
        const std::vector<std::string_view> tokens = tokenise(line);
        if (tokens.empty() || tokens[0] != "#")
            source.code.insert(source.code.end(), tokens.begin(), tokens.end());
        else if (tokens.size() > 3 && tokens[1] == "define")
            source.macros.push_back({tokens[2], std::vector(tokens.begin() + 3, tokens.end())});
        else if (tokens.size() > 2 && isOneOf(tokens[1], "if ifdef ifndef elif"))
            source.conditions.insert(source.conditions.end(), tokens.begin() + 2, tokens.end());
    }
    return source;
}

std::size_t closingBracket(TokenSpan tokens, std::size_t open)
{
    int depth = 0;
    for (std::size_t at = open; at < tokens.size(); ++at) {
        const char c = tokens[at][0];
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        if (depth == 0)
            return at;
    }
    return tokens.size();
}

std::vector<TokenSpan> splitAtCommas(TokenSpan tokens)
{
    std::vector<TokenSpan> parts;
    std::size_t first = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (isOneOf(tokens[at], "( [ {")) {
            at = closingBracket(tokens, at);
        } else if (tokens[at] == ",") {
            parts.push_back(tokens.subspan(first, at - first));
            first = at + 1;
        }
    }
    if (!tokens.empty())
        parts.push_back(tokens.subspan(first));
    return parts;
}

std::size_t closingAngle(TokenSpan tokens, std::size_t open)
{
    int depth = 0;
    for (std::size_t at = open; at < tokens.size() && !isOneOf(tokens[at], "; { }"); ++at) {
        if (tokens[at] == "(")
            at = std::min(closingBracket(tokens, at), tokens.size() - 1);
        depth += tokens[at] == "<" ? 1 : tokens[at] == ">" ? -1 : tokens[at] == ">>" ? -2 : 0;
        if (depth <= 0)
            return at;
    }
    return tokens.size();
}

std::vector<std::pair<std::string_view, TokenSpan>> functionsIn(TokenSpan code)
{
    std::vector<std::pair<std::string_view, TokenSpan>> functions;
    std::string_view name;
    for (std::size_t at = 1; at < code.size(); ++at) {
        if (code[at] == "(") {
            if (!isOneOf(code[at - 1], "__attribute__ __launch_bounds__"))
                name = code[at - 1];
            at = closingBracket(code, at);
        } else if (code[at] == "{") {
            const std::size_t end = closingBracket(code, at);
            functions.emplace_back(std::exchange(name, {}), code.subspan(at, end - at));
            at = end;
        }
    }
    return functions;
}

} // namespace kernelpad
