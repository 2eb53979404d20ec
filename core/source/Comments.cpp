#include "core/source/Comments.h"

#include "core/base/Text.h"

namespace kernelpad {
namespace {

std::size_t lineCommentLength(std::string_view text)
{
    std::size_t end = text.find('\n');
    while (end != std::string_view::npos && text[end - 1] == '\\')
        end = text.find('\n', end + 1);
    return std::min(end, text.size());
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
        if (rest.starts_with("//")) {
            length = blank(rest.substr(0, lineCommentLength(rest)));
        } else if (rest.starts_with("/*")) {
            const std::size_t end = rest.find("*/", 2);
            if (end == std::string_view::npos)
                return result + "/*\n"; // For the compiler to report.
            length = blank(rest.substr(0, end + 2));
        } else if (rest.starts_with("\xC2\xA0") || rest.starts_with("\xEF\xBB\xBF")) {
            length = blank(rest.substr(0, rest[0] == '\xC2' ? 2 : 3));
        } else if (rest[0] == '\n') {
            while (result.ends_with(' ') || result.ends_with('\t'))
                result.pop_back();
            if (!result.ends_with('\\')) {
                lineIsBlank = true;
                inDirective = false;
            }
            result += '\n';
        } else {
            if (rest[0] == '"' || rest[0] == '\'')
                length = literalLength(rest);
            inDirective = inDirective || (lineIsBlank && rest[0] == '#');
            lineIsBlank = lineIsBlank && isSpace(rest[0]);
            result += rest.substr(0, length);
        }
        rest.remove_prefix(length);
    }
    return result;
}

} // namespace kernelpad
