#include "core/languages/cuda/HostCode.h"

#include "core/base/Text.h"

#include <algorithm>
#include <map>

namespace kernelpad {
namespace {

constexpr std::string_view hostPragma = "#pragma kernelpad host";

bool hasToken(TokenSpan tokens, std::string_view token)
{
    return std::ranges::find(tokens, token) != tokens.end();
}

/// A kernel's own variable may have the same name as such a constant.
bool isOfHostType(const Declaration &constant)
{
    return std::ranges::any_of(constant.tokens, [](std::string_view token) {
        return isOneOf(token, "string string_view vector map set thrust FILE chrono");
    });
}

bool isOnlyForHost(const Declaration &declaration)
{
    const TokenSpan tokens = declaration.tokens;
    if (declaration.isForDevice)
        return false;
    if (declaration.kind == Declaration::Kind::Function)
        return !hasToken(tokens.first(std::ranges::find(tokens, "(") - tokens.begin()), "constexpr")
               && !(tokens.size() > 2 && isOneOf(tokens[tokens.size() - 2], "default delete"));
    return declaration.kind == Declaration::Kind::Constant ? isOfHostType(declaration)
                                                           : declaration.kind != Declaration::Kind::Type;
}

/// Keeps what the kernels name, and what that names in turn.
class DeviceCodeFinder
{
public:
    explicit DeviceCodeFinder(const Declarations &source)
        : m_source(source)
    {
        for (const Declaration &declaration : source.all()) {
            for (const std::string_view name : declaration.names)
                m_declarations.emplace(name, &declaration);
        }
        for (const auto &[name, body] : source.tokens().macros)
            m_macros.emplace(name, body);
    }

    bool keeps(const Declaration &declaration) const { return m_kept.contains(&declaration); }

    void keep(const Declaration &declaration)
    {
        if (m_kept.insert(&declaration).second)
            m_waiting.push_back(&declaration);
    }

    void keepNamedIn(TokenSpan start)
    {
        for (std::vector<TokenSpan> spans{start}; !spans.empty();) {
            const TokenSpan tokens = spans.back();
            spans.pop_back();
            for (const std::string_view name : tokens) {
                if (!isName(name) || !m_named.insert(name).second)
                    continue;
                for (auto [at, end] = m_macros.equal_range(name); at != end; ++at)
                    spans.push_back(at->second);
                for (auto [at, end] = m_declarations.equal_range(name); at != end; ++at) {
                    if (!isOnlyForHost(*at->second))
                        keep(*at->second);
                }
            }
        }
    }

    void followNames()
    {
        while (!m_waiting.empty()) {
            const Declaration *declaration = m_waiting.back();
            m_waiting.pop_back();
            // A class's functions for the host are dropped, and keep nothing.
            TokenSpan rest = declaration->tokens;
            for (const TokenSpan dropped : hostMembersOf(*declaration)) {
                keepNamedIn({rest.data(), dropped.data()});
                rest = {dropped.data() + dropped.size(), rest.data() + rest.size()};
            }
            keepNamedIn(rest);
        }
    }

    /// Whether it is needed even if nothing names it.
    bool isRoot(const Declaration &declaration, bool isInMainFile) const
    {
        const TokenSpan tokens = declaration.tokens;
        if (declaration.kind == Declaration::Kind::UsingNamespace)
            return tokens.size() > 2 && !hasToken(tokens, "chrono") && !hasToken(tokens, "literals")
                   && (isOneOf(tokens[2], "std cooperative_groups nvcuda") || m_source.hasNamespace(tokens[2]));
        if (declaration.isForDevice)
            return isInMainFile || declaration.isKernel || declaration.kind == Declaration::Kind::Other
                   || hasToken(declaration.names, "operator");
        // An explicit instantiation need not repeat `__global__`.
        if (tokens[0] != "template" || tokens.size() < 2 || tokens[1] == "<" || declaration.names.empty())
            return false;
        const auto [first, last] = m_declarations.equal_range(declaration.names[0]);
        return std::any_of(first, last, [](const auto &entry) { return entry.second->isKernel; });
    }

    /// In the order of the text.
    static std::vector<TokenSpan> hostMembersOf(const Declaration &type)
    {
        std::vector<TokenSpan> spans;
        for (const Declaration &member : type.members) {
            if (member.kind == Declaration::Kind::Function && isOnlyForHost(member))
                spans.push_back(member.tokens);
            else
                std::ranges::copy(hostMembersOf(member), std::back_inserter(spans));
        }
        return spans;
    }

private:
    const Declarations &m_source;
    std::multimap<std::string_view, const Declaration *> m_declarations;
    std::multimap<std::string_view, TokenSpan> m_macros;
    std::set<std::string_view> m_named;
    std::set<const Declaration *> m_kept;
    std::vector<const Declaration *> m_waiting;
};

} // namespace

std::string withoutHostCode(const Declarations &source, const std::vector<Instance> &instances,
                            const std::function<bool(int line)> &isInMainFile)
{
    DeviceCodeFinder finder(source);
    for (const Declaration &declaration : source.all()) {
        if (finder.isRoot(declaration, isInMainFile(source.lineOf(declaration.tokens[0]))))
            finder.keep(declaration);
    }
    for (const Instance &instance : instances)
        finder.keepNamedIn(tokenise(instance.name));
    finder.followNames();

    std::string text(source.text());
    const auto blank = [&](TokenSpan tokens) {
        for (const std::string_view token : tokens) {
            const auto first = text.begin() + (token.data() - source.text().data());
            std::replace_if(
                first, first + std::ssize(token), [](char c) { return c != '\n'; }, ' ');
        }
    };
    for (const Declaration &declaration : source.all()) {
        // Where a brace is missing, kernels have ended up inside host code, and the compiler should say so.
        const bool holdsKernel = hasToken(declaration.tokens, "__global__");
        if (finder.keeps(declaration))
            std::ranges::for_each(DeviceCodeFinder::hostMembersOf(declaration), blank);
        else if (!holdsKernel)
            blank(declaration.tokens);
    }
    std::string trimmedLines;
    for (const std::string_view line : splitLines(text))
        trimmedLines.append(line.substr(0, line.find_last_not_of(" \t") + 1)).push_back('\n');
    return trimmedLines;
}

std::string listOfHostNames(const Declarations &source)
{
    std::set<std::string_view> used;
    for (const Declaration &declaration : source.all()) {
        if (declaration.isForDevice)
            used.insert(declaration.tokens.begin(), declaration.tokens.end());
    }
    std::string names;
    for (const Declaration &declaration : source.all()) {
        for (const std::string_view name : declaration.names) {
            if (isOnlyForHost(declaration) && isName(name) && used.erase(name) > 0)
                names += format(" {}", name);
        }
    }
    return names.empty() ? "" : format("{}{}\n", hostPragma, names);
}

bool isListedAsHostName(std::string_view expandedSource, std::string_view name)
{
    const std::size_t at = expandedSource.rfind(hostPragma);
    return at != std::string_view::npos && mentions(expandedSource.substr(at + hostPragma.size()), name);
}

} // namespace kernelpad
