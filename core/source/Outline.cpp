#include "core/source/Outline.h"

#include "core/base/Text.h"
#include "core/source/Comments.h"

#include <algorithm>
#include <set>
#include <utility>

namespace kernelpad {
namespace {

std::vector<std::string_view> tokenise(std::string_view text)
{
    std::vector<std::string_view> tokens;
    while (!(text = trimmed(text)).empty()) {
        std::size_t length = 1;
        if (isNamePart(text[0]))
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

/// The position of the bracket that closes the one at `open`, or the end.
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

} // namespace

Outline::Outline(std::string_view text)
{
    std::size_t start = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        if (at == text.size() || (text[at] == '\n' && (at == 0 || text[at - 1] != '\\'))) {
            addLine(text.substr(start, at - start));
            start = at + 1;
        }
    }
    findFunctions();
}

void Outline::addLine(std::string_view line)
{
    const auto tokens = tokenise(line);
    if (tokens.empty() || tokens[0] != "#")
        m_code.insert(m_code.end(), tokens.begin(), tokens.end());
    else if (tokens.size() > 3 && tokens[1] == "define")
        addMacro(tokens[2], TokenSpan(tokens).subspan(3));
    else if (tokens.size() > 2 && isOneOf(tokens[1], "if ifdef ifndef elif"))
        m_conditions.insert(m_conditions.end(), tokens.begin() + 2, tokens.end());
}

void Outline::addMacro(std::string_view name, TokenSpan body)
{
    m_macros.try_emplace(name, body.begin(), body.end());
    std::ranges::copy(body, std::back_inserter(m_allDefinitions[name]));
}

void Outline::findFunctions()
{
    std::string_view name;
    for (std::size_t at = 1; at < m_code.size(); ++at) {
        if (m_code[at] == "(") {
            if (m_code[at - 1] != "__attribute__")
                name = m_code[at - 1];
            at = closingBracket(m_code, at);
        } else if (m_code[at] == "{") {
            const std::size_t end = closingBracket(m_code, at);
            m_functions.try_emplace(std::exchange(name, {}), TokenSpan(m_code).subspan(at, end - at));
            at = end;
        }
    }
}

TokenSpan Outline::body(std::string_view function) const
{
    if (const auto found = m_functions.find(function); found != m_functions.end())
        return found->second;
    for (const auto &[name, tokens] : m_macros) {
        const auto open = std::ranges::find(tokens, "{");
        if (open != tokens.end()
            && std::any_of(tokens.begin(), open, [](auto token) { return isOneOf(token, "kernel __kernel"); }))
            return {open, tokens.end()};
    }
    return m_code;
}

std::vector<std::string> Outline::namesInConditions() const
{
    std::set<std::string_view> names;
    for (std::vector<TokenSpan> waiting{m_conditions}; !waiting.empty();) {
        const TokenSpan tokens = waiting.back();
        waiting.pop_back();
        for (const std::string_view token : tokens) {
            // These are the preprocessor's own, and cannot be defined.
            const bool isOwn = token.starts_with("__has_") || token.starts_with("__is_")
                               || isOneOf(token, "defined __LINE__ __FILE__ __COUNTER__ __VA_ARGS__ _Pragma");
            if (isName(token) && !isOwn && names.insert(token).second && m_allDefinitions.contains(token))
                waiting.emplace_back(m_allDefinitions.at(token));
        }
    }
    return {names.begin(), names.end()};
}

std::size_t Outline::position(std::string_view function) const
{
    return m_functions.contains(function) ? body(function).data() - m_code.data() : m_code.size();
}

} // namespace kernelpad
