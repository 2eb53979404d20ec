#include "core/languages/PositionMacros.h"

#include "core/base/Text.h"
#include "core/languages/Comments.h"

#include <algorithm>
#include <set>

namespace kernelpad {
namespace {

// As long as the names that they stand in for, so that every column stays.
constexpr std::string_view lineMacro = "KP__LINE";
constexpr std::string_view fileMacro = "KP__FILE";

/// Names, numbers, literals and single other characters.
std::vector<std::string_view> tokensOf(std::string_view text)
{
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        const std::size_t length = isNamePart(text[0]) ? std::ranges::find_if_not(text, isNamePart) - text.begin()
                                   : text[0] == '"' || text[0] == '\'' ? literalLength(text)
                                                                       : 1;
        if (!isSpace(text[0]) && text[0] != '\\')
            tokens.push_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return tokens;
}

/// With the lines that continue it.
struct JoinedLine
{
    std::string_view text;
    std::vector<std::string_view> tokens;

    bool isDirective(std::string_view names) const
    {
        return tokens.size() > 2 && tokens[0] == "#" && isOneOf(tokens[1], names);
    }
};

std::vector<JoinedLine> joinedLinesOf(std::string_view text)
{
    std::vector<JoinedLine> lines;
    for (std::size_t start = 0, at = 0; at < text.size(); ++at) {
        if (text[at] == '\n' && (at == 0 || text[at - 1] != '\\' || at + 1 == text.size())) {
            const std::string_view line = text.substr(start, at + 1 - start);
            lines.push_back({line, tokensOf(line)});
            start = at + 1;
        }
    }
    return lines;
}

/// The macros whose expansion may have `builtIn` in it, with that itself.
std::set<std::string_view> macrosUsing(std::string_view builtIn, const std::vector<JoinedLine> &lines)
{
    std::multimap<std::string_view, std::string_view> users;
    for (const JoinedLine &line : lines) {
        for (std::size_t at = 3; at < line.tokens.size() && line.isDirective("define"); ++at)
            users.emplace(line.tokens[at] == "#" && line.tokens[at - 1] == "#" ? "##" : line.tokens[at],
                          line.tokens[2]);
    }
    std::set<std::string_view> names{builtIn};
    std::vector<std::string_view> waiting{builtIn};
    if (users.contains(builtIn))
        waiting.emplace_back("##"); // Pasting can make any macro's name.
    while (!waiting.empty()) {
        const auto [first, last] = users.equal_range(waiting.back());
        waiting.pop_back();
        for (auto user = first; user != last; ++user) {
            if (names.insert(user->second).second)
                waiting.push_back(user->second);
        }
    }
    return names;
}

class Rewriter
{
public:
    Rewriter(const Expansion &expansion, const LineMap &presumed)
        : m_expansion(expansion)
        , m_presumed(presumed)
        , m_lines(joinedLinesOf(expansion.program.text))
        , m_lineUsers(macrosUsing("__LINE__", m_lines))
        , m_fileUsers(macrosUsing("__FILE__", m_lines))
    {
        m_lineUsers.erase("__LINE__"); // Outside a macro, its number takes its place.
    }

    std::pair<std::string, LineMap> run()
    {
        for (const JoinedLine &line : m_lines) {
            const bool isCode = line.tokens.empty() || line.tokens[0] != "#";
            if (isCode || line.isDirective("if elif pragma"))
                defineFor(line);
            m_text += rewritten(line);
            for (auto count = std::ranges::count(line.text, '\n'); count > 0; --count) {
                const SourceLine origin = m_expansion.lines.origin(m_number++);
                m_map.append(origin.file, origin.line);
            }
        }
        return {std::move(m_text), std::move(m_map)};
    }

private:
    SourceLine positionOf(const JoinedLine &line, std::string_view token) const
    {
        return m_presumed.origin(m_number + static_cast<int>(std::count(line.text.data(), token.data(), '\n')));
    }

    void define(std::string_view name, const std::string &value)
    {
        m_text += format("#undef {0}\n#define {0} {1}\n", name, value);
        m_map.append("", 0);
        m_map.append("", 0);
    }

    /// A macro sees the line on which its arguments end.
    void defineFor(const JoinedLine &line)
    {
        std::string_view last;
        for (const std::string_view token : line.tokens) {
            if (m_depth > 0 || m_lineUsers.contains(token) || (m_followsUser && token == "(")) {
                last = token;
                m_depth += (token == "(") - (token == ")");
            }
            m_followsUser = m_lineUsers.contains(token);
        }
        if (line.tokens.empty() || line.tokens[0] == "(") // A directive there could part a macro from its arguments.
            return;
        if (!last.empty())
            define(lineMacro, std::to_string(positionOf(line, last).line));
        if (std::ranges::any_of(line.tokens, [&](std::string_view token) { return m_fileUsers.contains(token); })) {
            std::string literal = "\"";
            for (const char c : m_presumed.origin(m_number).file) {
                const bool isPlain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
                literal += isPlain ? std::string(1, c) : format("\\{:03o}", static_cast<unsigned char>(c));
            }
            define(fileMacro, literal + '"');
        }
    }

    std::string rewritten(const JoinedLine &line) const
    {
        std::string text(line.text);
        for (std::size_t at = 0; at < line.tokens.size() && !line.isDirective("ifdef ifndef undef error"); ++at) {
            const std::string_view token = line.tokens[at];
            const bool isTested = at > 1 && line.tokens[line.tokens[at - 1] == "(" ? at - 2 : at - 1] == "defined";
            if (isTested || (token != "__LINE__" && token != "__FILE__"))
                continue;
            const std::string value = token == "__FILE__"          ? std::string(fileMacro)
                                      : line.isDirective("define") ? std::string(lineMacro)
                                                                   : format("{:<8}", positionOf(line, token).line);
            text.replace(token.data() - line.text.data() + text.size() - line.text.size(), token.size(), value);
        }
        return text;
    }

    const Expansion &m_expansion;
    const LineMap &m_presumed;
    std::vector<JoinedLine> m_lines;
    std::set<std::string_view> m_lineUsers;
    std::set<std::string_view> m_fileUsers;
    int m_number = 1; ///< Of the line that is next, in the text as it was.
    int m_depth = 0;  ///< Of the brackets, within the arguments of a macro that uses the line.
    bool m_followsUser = false;
    std::string m_text;
    LineMap m_map;
};

} // namespace

void resolvePositionMacros(Expansion &expansion, const LineMap &presumed)
{
    if (!contains(expansion.program.text, "__LINE__") && !contains(expansion.program.text, "__FILE__"))
        return;
    auto [text, lines] = Rewriter(expansion, presumed).run();
    expansion.program.text = std::move(text);
    expansion.lines = std::move(lines);
}

} // namespace kernelpad
