#pragma once

#include "core/languages/SourceTokens.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kernelpad {

/// The functions and macros of an expanded source, found by matching brackets, without a preprocessor. It is good
/// enough for ordering kernels and telling them apart, and must decide nothing about a launch. It points into the text.
class Outline
{
public:
    explicit Outline(std::string_view text);
    Outline(const Outline &) = delete;
    Outline &operator=(const Outline &) = delete;

    /// The function's body. If it is not found, this is the body of a macro that makes kernels, or else the whole
    /// source.
    TokenSpan body(std::string_view function) const;
    /// The names that `#if` and similar directives test, directly or through the source's own macros.
    std::vector<std::string> namesInConditions() const;
    bool defines(std::string_view name) const { return m_allDefinitions.contains(name); }
    /// The function's position, for sorting functions into the order of the source.
    std::size_t position(std::string_view function) const;

private:
    std::vector<std::string_view> m_code;
    std::vector<std::string_view> m_conditions;
    std::map<std::string_view, std::vector<std::string_view>> m_macros; ///< The first definition of each macro.
    std::map<std::string_view, std::vector<std::string_view>> m_allDefinitions;
    std::map<std::string_view, TokenSpan> m_functions;
};

} // namespace kernelpad
