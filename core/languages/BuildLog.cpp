#include "core/languages/BuildLog.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <optional>

namespace kernelpad {
namespace {

/// A message with the position that the driver gave it.
struct Entry
{
    std::string_view file;
    int line = 0;
    int column = 0;
    Severity severity = Severity::Error;
    std::string message;
};

bool take(std::string_view &text, std::string_view prefix)
{
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

bool takeNumber(std::string_view &text, int &number)
{
    if (text.empty() || !isDigit(text[0]))
        return false;
    text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
    return true;
}

/// "error: ", "fatal error: ", "error   : " or "warning #177-D: "
bool takeSeverity(std::string_view &text, Entry &entry)
{
    std::string_view rest = trimmed(text);
    const std::size_t colon = rest.find(':');
    if (colon == std::string_view::npos)
        return false;
    const std::string word = lowercase(trimmed(rest.substr(0, std::min(colon, rest.find('#')))));
    if (isOneOf(word, "error fatal") || word == "fatal error" || word == "catastrophic error")
        entry.severity = Severity::Error;
    else if (word == "warning")
        entry.severity = Severity::Warning;
    else if (isOneOf(word, "note remark"))
        entry.severity = Severity::Note;
    else
        return false;
    text = trimmed(rest.substr(colon + 1));
    return true;
}

/// "FILE:2:8:", where FILE may be empty, a number, or have colons of its own.
bool takePosition(std::string_view &text, Entry &entry)
{
    for (std::size_t colon = text.find(':'); colon != std::string_view::npos; colon = text.find(':', colon + 1)) {
        std::string_view rest = text.substr(colon + 1);
        int line = 0;
        int column = 0;
        if (!takeNumber(rest, line) || !take(rest, ":") || !takeNumber(rest, column))
            continue;
        // PoCL 3.1 adds where a macro's text is written.
        if (const std::size_t end = rest.find(">:"); rest.starts_with(" <Spelling=") && end != std::string_view::npos)
            rest.remove_prefix(end + 1);
        if (!take(rest, ":"))
            continue;
        entry.file = text.substr(0, colon);
        entry.line = line;
        entry.column = column;
        text = trimmed(rest);
        return true;
    }
    return false;
}

/// "FILE(2):", as NVRTC writes it.
bool takeLineInBrackets(std::string_view &text, Entry &entry)
{
    const std::size_t open = text.find('(');
    std::string_view rest = open == std::string_view::npos ? "" : text.substr(open + 1);
    if (!takeNumber(rest, entry.line) || !take(rest, "):"))
        return false;
    entry.file = text.substr(0, open);
    text = rest;
    return true;
}

std::optional<Entry> parseLine(std::string_view line)
{
    Entry entry;
    std::string_view rest;
    const auto restart = [&] {
        entry = {};
        rest = line;
        return true;
    };
    if (line.empty() || isSpace(line[0]))
        return {}; // Quoted source, or a caret.
    if (restart() && takeSeverity(rest, entry)) {
        takePosition(rest, entry);
    } else if (restart() && take(rest, "ptxas")) {
        // Its line numbers are those of the generated code.
        rest.remove_prefix(rest.find(';') == std::string_view::npos ? 0 : rest.find(';') + 1);
        if (!takeSeverity(rest, entry))
            return {};
    } else if (restart() && rest.starts_with("Cannot find symbol ")) {
        // PoCL's linker gives no severity.
    } else if (!(restart() && takePosition(rest, entry) && takeSeverity(rest, entry))
               && !(restart() && takeLineInBrackets(rest, entry) && takeSeverity(rest, entry))) {
        return {};
    }
    entry.message = rest;
    return entry;
}

bool isDriversOwn(std::string_view file)
{
    return file.ends_with(".h") || file.ends_with(".cuh") || file.ends_with(".hpp") || contains(file, "/include/")
           || file == "<built-in>" || file == "<command line>" || file == "<scratch space>";
}

std::vector<Entry> parseEntries(std::string_view log)
{
    std::vector<Entry> entries;
    for (const std::string_view line : splitLines(log)) {
        if (auto entry = parseLine(line))
            entries.push_back(std::move(*entry));
    }
    return entries;
}

} // namespace

std::vector<Diagnostic> parseBuildLog(std::string_view log, const LineMap &lines)
{
    std::vector<std::pair<int, Diagnostic>> ranked;
    for (Entry &entry : parseEntries(log)) {
        const SourceLine origin = isDriversOwn(entry.file) ? SourceLine() : lines.origin(entry.line);
        if (entry.message.size() > 2 && entry.message.starts_with('"')
            && entry.message.find('"', 1) == entry.message.size() - 1)
            entry.message = entry.message.substr(1, entry.message.size() - 2); // An #error's text.
        // PoCL 3.1 renames what is named like a built-in function.
        for (std::size_t at = 0; (at = entry.message.find("'_cl_", at)) != std::string::npos;)
            entry.message.erase(++at, 4);
        // A note stays behind the message that it explains.
        const bool follows = entry.severity == Severity::Note && !ranked.empty();
        const int rank = follows ? ranked.back().first : origin.line ? entry.line : INT_MAX;
        ranked.push_back(
            {rank, {origin.file, origin.line, origin.line ? entry.column : 0, entry.severity, entry.message}});
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<int, Diagnostic>::first);

    std::vector<Diagnostic> diagnostics;
    for (auto &[rank, diagnostic] : ranked) {
        if (diagnostics.empty() || diagnostics.back() != diagnostic)
            diagnostics.push_back(std::move(diagnostic));
    }
    return diagnostics;
}

} // namespace kernelpad
