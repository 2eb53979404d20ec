#include "core/languages/opencl/BarrierCode.h"

#include "core/base/Text.h"

#include <algorithm>
#include <functional>

namespace kernelpad {
namespace {

/// Whether a macro's body is `do { … } while (0)`, which makes one statement together with the `;` behind its use.
bool isWrappedInDo(TokenSpan body)
{
    const std::size_t first = body.front() == "(" ? closingBracket(body, 0) + 1 : 0;
    if (first + 1 >= body.size() || body[first] != "do" || body[first + 1] != "{")
        return false;
    const std::size_t test = closingBracket(body, first + 1) + 1;
    return test + 1 < body.size() && body[test] == "while" && closingBracket(body, test + 1) + 1 == body.size();
}

} // namespace

BarrierCode::BarrierCode(std::string_view source)
{
    if (std::ranges::none_of(m_barrierNames, std::bind_front(mentions, source)))
        return;
    SourceTokens tokens = SourceTokens::of(source);
    m_code = std::move(tokens.code);
    for (auto &[name, body] : tokens.macros)
        m_macros.emplace(name, std::move(body));
    findBarrierNames();
    findStatementMacros();
}

void BarrierCode::findStatementMacros()
{
    // Each round adds the macros that use those of the round before.
    std::size_t known = SIZE_MAX;
    for (int round = 0; round <= deepestNesting && known != m_statementMacros.size() + m_jumpMacros.size(); ++round) {
        known = m_statementMacros.size() + m_jumpMacros.size();
        for (const auto &[name, body] : m_macros) {
            const auto shapesStatements = [&](std::string_view token) {
                return isOneOf(token, "; { } if for while switch") || m_statementMacros.contains(token);
            };
            if (std::ranges::any_of(body, shapesStatements) && !isWrappedInDo(body))
                m_statementMacros.insert(name);
            const bool hasLoop =
                std::ranges::any_of(body, [](auto token) { return isOneOf(token, "for while switch"); });
            const auto leaves = [&](std::string_view token) {
                return isOneOf(token, hasLoop ? "return goto" : "return goto break continue") || isJumpMacro(token);
            };
            if (std::ranges::any_of(body, leaves))
                m_jumpMacros.insert(name);
        }
    }
}

void BarrierCode::findBarrierNames()
{
    std::multimap<std::string_view, std::string_view> users;
    const auto addUser = [&](std::string_view name, TokenSpan body) {
        for (const std::string_view token : std::set(body.begin(), body.end()))
            users.emplace(token, name);
    };
    for (const auto &[name, body] : m_macros)
        addUser(name, body);
    for (const auto &[name, body] : functionsIn(m_code))
        addUser(name, body);
    for (std::vector<std::string_view> waiting(m_barrierNames.begin(), m_barrierNames.end()); !waiting.empty();) {
        const auto [first, last] = users.equal_range(waiting.back());
        waiting.pop_back();
        for (auto user = first; user != last; ++user) {
            if (m_barrierNames.insert(user->second).second)
                waiting.push_back(user->second);
        }
    }
}

TokenSpan::iterator BarrierCode::firstBarrier(TokenSpan tokens) const
{
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
        // A variable may have the name of a function.
        const bool isCall = token + 1 != tokens.end() && token[1] == "(";
        if (m_barrierNames.contains(*token) && (isCall || m_macros.contains(*token) || *token == "barrier"))
            return token;
    }
    return tokens.end();
}

std::optional<std::size_t> BarrierCode::statementEnd(TokenSpan tokens, std::size_t at, int depth) const
{
    if (at >= tokens.size() || depth > deepestNesting)
        return {};
    if (tokens[at] == "{") {
        const std::size_t close = closingBracket(tokens, at);
        return close < tokens.size() ? std::optional(close + 1) : std::nullopt;
    }
    if (isOneOf(tokens[at], "if for while switch")) {
        const auto end = statementEnd(tokens, closingBracket(tokens, at + 1) + 1, depth + 1);
        const bool hasElse = tokens[at] == "if" && end && *end < tokens.size() && tokens[*end] == "else";
        return hasElse ? statementEnd(tokens, *end + 1, depth + 1) : end;
    }
    if (m_statementMacros.contains(tokens[at]))
        return {};
    const auto end = std::ranges::find_if(tokens.subspan(at), [](auto token) { return isOneOf(token, "; { } do"); });
    return end != tokens.end() && *end == ";" ? std::optional<std::size_t>(end - tokens.begin() + 1) : std::nullopt;
}

std::string withInsertions(std::string_view source, const Insertions &insertions)
{
    std::string text;
    const char *copied = source.data();
    for (const auto &[place, insertion] : insertions) {
        text.append(copied, place).append(insertion);
        copied = place;
    }
    return text.append(copied, source.data() + source.size());
}

} // namespace kernelpad
