#include "core/languages/cuda/Declarations.h"

#include "core/base/Text.h"

#include <algorithm>

namespace kernelpad {
namespace {

using DeclarationKind = Declaration::Kind;

constexpr int deepestScope = 32;
constexpr std::string_view attributeWords =
    "__attribute__ __launch_bounds__ __align__ __cluster_dims__ __maxnreg__ __declspec alignas decltype noexcept";

bool hasWord(TokenSpan tokens, std::string_view words)
{
    return std::ranges::any_of(tokens, [&](std::string_view token) { return isOneOf(token, words); });
}

/// What is known of a declaration from the tokens that have been read so far.
struct Head
{
    std::string_view function;
    bool hasValue = false; ///< An `=` has come, so braces and brackets belong to a value.
    std::vector<std::string_view> names;
};

DeclarationKind kindOf(TokenSpan head, const Head &known)
{
    if (head.size() > 1 && head[0] == "using" && head[1] == "namespace")
        return DeclarationKind::UsingNamespace;
    if (hasWord(head, "typedef using namespace concept"))
        return DeclarationKind::Type;
    if (!known.function.empty())
        return head[0] == "static_assert" ? DeclarationKind::Other : DeclarationKind::Function;
    if (hasWord(head, "struct class union enum"))
        return DeclarationKind::Type;
    return hasWord(head, "const constexpr") ? DeclarationKind::Constant : DeclarationKind::Variable;
}

/// `const int n(4)` declares no function.
bool startsParameters(TokenSpan tokens, std::size_t open)
{
    return open + 1 < tokens.size() && !isDigit(tokens[open + 1][0]) && tokens[open + 1] != "*";
}

} // namespace

Declarations::Declarations(std::string_view text)
    : m_text(text)
    , m_tokens(SourceTokens::of(text))
    , m_kernelMarks(withMacrosThatUse({"__global__"}))
    , m_deviceMarks(withMacrosThatUse({"__global__", "__device__", "__constant__", "__shared__", "__managed__"}))
{
    for (const std::string_view line : split(text, '\n'))
        m_lineStarts.push_back(static_cast<std::size_t>(line.data() - text.data()));
    for (const auto &[name, body] : m_tokens.macros) {
        m_macros.insert(name);
        if (isOneOf(body.back(), "; }") || m_declaringMacros.contains(body.front())
            || (body.front() == "(" && body.back() == ")" && closingBracket(body, 0) + 1 < body.size()
                && m_declaringMacros.contains(body[closingBracket(body, 0) + 1])))
            m_declaringMacros.insert(name);
    }
    readScope(m_tokens.code, "", 0, m_all);
}

int Declarations::lineOf(std::string_view token) const
{
    const auto offset = static_cast<std::size_t>(token.data() - m_text.data());
    return static_cast<int>(std::ranges::upper_bound(m_lineStarts, offset) - m_lineStarts.begin());
}

std::set<std::string_view> Declarations::withMacrosThatUse(std::set<std::string_view> names) const
{
    std::size_t known = 0;
    for (int round = 0; round < deepestScope && known != names.size(); ++round) {
        known = names.size();
        for (const auto &[name, body] : m_tokens.macros) {
            if (std::ranges::any_of(body, [&](std::string_view token) { return names.contains(token); }))
                names.insert(name);
        }
    }
    return names;
}

void Declarations::readScope(TokenSpan tokens, const std::string &scope, int depth, std::vector<Declaration> &found)
{
    while (!tokens.empty()) {
        const std::size_t open =
            std::ranges::find_if(tokens, [](auto t) { return isOneOf(t, "{ ; = ("); }) - tokens.begin();
        const bool isNamespace = hasWord(tokens.first(open), "namespace");
        const bool opensScope = open < tokens.size() && tokens[open] == "{" && depth < deepestScope
                                && (isNamespace || (open == 2 && tokens[0] == "extern"));
        std::size_t length = 1;
        if (opensScope) {
            std::string inner = scope;
            for (const std::string_view name : tokens.first(isNamespace ? open : 0)) {
                if (isName(name) && !isOneOf(name, "inline namespace"))
                    inner += format("{}::", *m_namespaces.insert(name).first);
            }
            const std::size_t close = closingBracket(tokens, open);
            readScope(tokens.subspan(open + 1, close - open - 1), inner, depth + 1, found);
            length = std::min(close + 1, tokens.size());
        } else if (!isOneOf(tokens[0], "; } : public private protected")) {
            Declaration &added = found.emplace_back(read(tokens, depth));
            added.scope = scope;
            length = added.tokens.size();
        }
        tokens = tokens.subspan(length);
    }
}

Declaration Declarations::read(TokenSpan tokens, int depth)
{
    Declaration declaration;
    std::size_t at = 0;
    if (tokens.size() > 2 && tokens[0] == "template" && tokens[1] == "<" && closingAngle(tokens, 1) < tokens.size()) {
        at = closingAngle(tokens, 1) + 1;
        declaration.templateParameters = tokens.subspan(2, at - 3);
    }
    const std::size_t first = at;
    std::size_t headEnd = tokens.size();
    Head head;
    const bool isMacro = m_declaringMacros.contains(tokens[0]);
    if (isMacro)
        at = tokens.size() > 1 && tokens[1] == "(" ? closingBracket(tokens, 1) : 0;
    for (; !isMacro && at < tokens.size(); ++at) {
        const std::string_view token = tokens[at];
        const std::string_view before = at > first ? tokens[at - 1] : "";
        const bool isOpen = head.function.empty() && !head.hasValue;
        if (isOpen && isName(before) && isOneOf(token, "; = , [ { : <") && before != "operator")
            head.names.push_back(before);
        if (token == ";")
            break;
        if (token == "operator" && isOpen) {
            head.function = token;
        } else if (token == "<" && isOpen && closingAngle(tokens, at) < tokens.size()) {
            at = closingAngle(tokens, at);
        } else if (isOneOf(token, "= ,") && head.function.empty()) {
            head.hasValue = token == "=";
            headEnd = std::min(headEnd, at);
        } else if (isOneOf(token, "( [")) {
            const bool isAttribute =
                isOneOf(before, attributeWords)
                || (hasMacro(before) && at + 1 < tokens.size() && closingBracket(tokens, at) + 1 < tokens.size()
                    && isName(tokens[closingBracket(tokens, at) + 1]));
            if (token == "(" && isOpen && !isAttribute && startsParameters(tokens, at))
                head.function = isName(before) || head.names.empty() ? before : head.names.back();
            else if (token == "(" && isOpen && !isAttribute)
                head.names.push_back(at + 2 < tokens.size() && tokens[at + 1] == "*" ? tokens[at + 2] : before);
            at = closingBracket(tokens, at);
        } else if (token == "{") {
            const std::size_t close = closingBracket(tokens, at);
            headEnd = std::min(headEnd, at);
            if (isOpen)
                readBraces(declaration, tokens.subspan(first, at - first), tokens.subspan(at + 1, close - at - 1),
                           depth);
            at = close;
            // In a constructor, braces may also give a member its value.
            if (!head.function.empty() && (at + 1 >= tokens.size() || !isOneOf(tokens[at + 1], ", {")))
                break;
        }
    }
    declaration.tokens = tokens.first(std::min(at + 1, tokens.size()));
    const TokenSpan words = declaration.tokens.first(std::min(headEnd, declaration.tokens.size())).subspan(first);
    if (!isMacro && !words.empty())
        declaration.kind = kindOf(words, head);
    if (declaration.kind == DeclarationKind::Function)
        head.names = {head.function};
    std::ranges::copy(head.names, std::back_inserter(declaration.names));
    declaration.isKernel = std::ranges::any_of(words, [this](auto word) { return m_kernelMarks.contains(word); });
    declaration.isForDevice = std::ranges::any_of(words, [this](auto word) { return m_deviceMarks.contains(word); });
    return declaration;
}

void Declarations::readBraces(Declaration &declaration, TokenSpan head, TokenSpan inside, int depth)
{
    if (hasWord(head, "enum")) {
        for (const TokenSpan enumerator : splitAtCommas(inside)) {
            if (!enumerator.empty())
                declaration.names.push_back(enumerator[0]);
        }
    } else if (hasWord(head, "struct class union") && depth < deepestScope) {
        readScope(inside, "", depth + 1, declaration.members);
    }
}

} // namespace kernelpad
