#include "core/languages/SourceFile.h"

#include "core/base/Text.h"
#include "core/languages/Comments.h"

#include <algorithm>

namespace kernelpad {
namespace {

std::vector<LogicalLine> linesOf(std::string_view source)
{
    const std::string text = withoutComments(source);
    std::vector<LogicalLine> lines;
    std::string joined;
    bool continues = false;
    int number = 0;
    for (const std::string_view physical : splitLines(text)) {
        ++number;
        if (!continues) {
            lines.push_back({number});
            joined.clear();
        }
        LogicalLine &line = lines.back();
        line.physical.emplace_back(physical);
        continues = physical.ends_with('\\');
        joined += physical.substr(0, physical.size() - (continues ? 1 : 0));
        if (const std::string_view code = trimmed(joined); !continues && code.starts_with('#')) {
            const std::string_view rest = trimmed(code.substr(1));
            // "# 12" is another spelling of "#line 12".
            line.directive = !rest.empty() && isDigit(rest[0]) ? "line" : leadingName(rest);
            line.operand = trimmed(rest.substr(!rest.empty() && isDigit(rest[0]) ? 0 : line.directive.size()));
        }
    }
    if (continues) // The next file's first line must not be joined on.
        lines.back().physical.emplace_back();
    return lines;
}

/// Recognises a file that is wholly inside `#ifndef NAME`, `#define NAME`, `#endif`.
void findGuard(SourceFile &file)
{
    std::vector<const LogicalLine *> code;
    for (const LogicalLine &line : file.lines) {
        if (!line.physical[0].empty())
            code.push_back(&line);
    }
    if (code.size() < 3 || code[1]->directive != "define")
        return;
    const std::string name(leadingName(code[1]->operand));
    std::string test = code[0]->directive + code[0]->operand;
    std::erase_if(test, [](char c) { return isSpace(c) || c == '(' || c == ')'; });
    if (test != "ifndef" + name && test != "if!defined" + name)
        return;
    int depth = 0;
    for (const LogicalLine *line : code) {
        depth += line->opensBranch() - (line->directive == "endif");
        if ((depth == 0) != (line == code.back()) || (depth == 1 && line->directive.starts_with("el")))
            return;
    }
    file.guard = name;
    file.guardLine = code[0] - file.lines.data();
}

} // namespace

SourceFile SourceFile::read(std::string_view text, std::size_t number)
{
    SourceFile file{linesOf(text)};
    file.guardIsOurs = std::ranges::any_of(file.lines, &LogicalLine::isPragmaOnce);
    if (file.guardIsOurs)
        file.guard = format("KERNELPAD_ONCE_{}", number);
    else
        findGuard(file);
    return file;
}

} // namespace kernelpad
