#include "core/languages/Outline.h"

#include "core/base/Text.h"

#include <algorithm>
#include <set>

namespace kernelpad {

Outline::Outline(std::string_view text)
{
    SourceTokens source = SourceTokens::of(text);
    m_code = std::move(source.code);
    m_conditions = std::move(source.conditions);
    for (const auto &[name, body] : source.macros) {
        m_macros.try_emplace(name, body);
        std::ranges::copy(body, std::back_inserter(m_allDefinitions[name]));
    }
    for (const auto &[name, body] : functionsIn(m_code))
        m_functions.try_emplace(name, body);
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
