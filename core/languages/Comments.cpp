#include "core/languages/Comments.h"

#include "core/base/Text.h"

namespace kernelpad {
namespace {

/// The length of the backslash and line break that join two lines, or 0. Compilers allow blanks between the two, and
/// the backslash may be a trigraph.
std::size_t spliceLength(std::string_view text)
{
    const std::size_t mark = text.starts_with('\\') ? 1 : text.starts_with("?\?/") ? 3 : 0;
    const std::size_t end = mark > 0 ? text.find_first_not_of(" \t\f\v", mark) : std::string_view::npos;
    return end != std::string_view::npos && text[end] == '\n' ? end + 1 : 0;
}

/// The position of the character after the one at `at`, in the joined lines.
std::size_t following(std::string_view text, std::size_t at)
{
    for (++at; at < text.size() && spliceLength(text.substr(at)) > 0;)
        at += spliceLength(text.substr(at));
    return std::min(at, text.size());
}

/// The length of the comment that `text` starts with: 0 for none, and npos for one that is never closed.
std::size_t commentLength(std::string_view text)
{
    std::size_t at = text[0] == '/' ? following(text, 0) : text.size();
    if (text.substr(at).starts_with('/')) {
        while (at < text.size() && text[at] != '\n')
            at = following(text, at);
        return at;
    }
    if (!text.substr(at).starts_with('*'))
        return 0;
    while ((at = text.find('*', at + 1)) != std::string_view::npos) {
        if (const std::size_t next = following(text, at); text.substr(next).starts_with('/'))
            return next + 1;
    }
    return at;
}

/// Takes the string or character literal off the front of `rest`. An open one ends with its line.
void moveLiteral(std::string_view &rest, std::string &result)
{
    const char quote = rest[0];
    bool isEscaped = true; // The opening quote does not close it.
    for (bool isOpen = true; isOpen && !rest.empty() && rest[0] != '\n';) {
        if (const std::size_t splice = spliceLength(rest)) {
            result += "\\\n";
            rest.remove_prefix(splice);
            continue;
        }
        isOpen = isEscaped || rest[0] != quote;
        isEscaped = !isEscaped && rest[0] == '\\';
        result += rest[0];
        rest.remove_prefix(1);
    }
}

} // namespace

std::size_t literalLength(std::string_view text)
{
    for (std::size_t at = 1; at < text.size(); ++at) {
        if (text[at] == '\\')
            ++at;
        else if (text[at] == '\n')
            return at;
        else if (text[at] == text[0])
            return at + 1;
    }
    return text.size();
}

std::string withoutComments(std::string_view source)
{
    std::string normalised;
    for (const std::string_view line : splitLines(source))
        normalised.append(line).push_back('\n');

    std::string result;
    bool lineIsBlank = true;
    bool inDirective = false;
    const auto blank = [&](std::string_view comment) {
        // A line break inside a comment does not end a directive.
        for (const char c : comment)
            result += c != '\n' ? " " : inDirective ? "\\\n" : "\n";
        return comment.size();
    };
    for (std::string_view rest = normalised; !rest.empty();) {
        std::size_t length = 1;
        if (const std::size_t splice = spliceLength(rest)) {
            length = splice;
            result += "\\\n";
        } else if (const std::size_t comment = commentLength(rest)) {
            if (comment == std::string_view::npos)
                return result + "/*\n"; // For the compiler to report.
            length = blank(rest.substr(0, comment));
        } else if (rest.starts_with("\xC2\xA0") || rest.starts_with("\xEF\xBB\xBF")) {
            length = blank(rest.substr(0, rest[0] == '\xC2' ? 2 : 3));
        } else if (rest[0] == '\n') {
            while (result.ends_with(' ') || result.ends_with('\t'))
                result.pop_back();
            // A backslash that stood before a comment has not joined the lines.
            result += result.ends_with('\\') || result.ends_with("?\?/") ? "/**/\n" : "\n";
            lineIsBlank = true;
            inDirective = false;
        } else if (rest[0] == '"' || rest[0] == '\'') {
            moveLiteral(rest, result);
            length = 0;
            lineIsBlank = false;
        } else {
            inDirective = inDirective || (lineIsBlank && rest[0] == '#');
            lineIsBlank = lineIsBlank && isSpace(rest[0]);
            result += rest[0];
        }
        rest.remove_prefix(length);
    }
    return result;
}

} // namespace kernelpad
