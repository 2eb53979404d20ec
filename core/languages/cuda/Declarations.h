#pragma once

#include "core/languages/SourceTokens.h"

#include <set>
#include <string>

namespace kernelpad {

/// One declaration outside functions.
struct Declaration
{
    enum class Kind { Function, Type, Constant, Variable, UsingNamespace, Other };

    Kind kind = Kind::Other;
    TokenSpan tokens;
    TokenSpan templateParameters;
    std::vector<std::string_view> names; ///< The names that it declares. An operator has the name "operator".
    std::string scope;                   ///< Its namespaces, as in "a::b::".
    bool isKernel = false;
    bool isForDevice = false;         ///< It is marked `__device__`, `__constant__` or the like, or is a kernel.
    std::vector<Declaration> members; ///< The members of a class.

    bool isTemplate() const { return !templateParameters.empty(); }
};

/// An expanded CUDA source, split into its declarations by matching brackets. The host code may name anything, so no
/// compiler could read it. All that this holds points into the text.
class Declarations
{
public:
    explicit Declarations(std::string_view text);
    Declarations(const Declarations &) = delete;
    Declarations &operator=(const Declarations &) = delete;
    ~Declarations() = default;

    std::string_view text() const { return m_text; }
    const SourceTokens &tokens() const { return m_tokens; }
    const std::vector<Declaration> &all() const { return m_all; }
    bool hasNamespace(std::string_view name) const { return m_namespaces.contains(name); }
    bool hasMacro(std::string_view name) const { return m_macros.contains(name); }
    int lineOf(std::string_view token) const;

private:
    std::set<std::string_view> withMacrosThatUse(std::set<std::string_view> names) const;
    void readScope(TokenSpan tokens, const std::string &scope, int depth, std::vector<Declaration> &found);
    /// Reads the declaration that the tokens start with.
    Declaration read(TokenSpan tokens, int depth);
    void readBraces(Declaration &declaration, TokenSpan head, TokenSpan inside, int depth);

    std::string_view m_text;
    SourceTokens m_tokens;
    std::vector<std::size_t> m_lineStarts;
    std::set<std::string_view> m_macros;
    std::set<std::string_view> m_kernelMarks;
    std::set<std::string_view> m_deviceMarks;
    std::set<std::string_view> m_declaringMacros; ///< The macros that stand for whole declarations.
    std::set<std::string_view> m_namespaces;
    std::vector<Declaration> m_all;
};

} // namespace kernelpad
