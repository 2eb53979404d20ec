#include "core/source/Expansion.h"

#include "core/base/Files.h"
#include "core/base/Outcome.h"
#include "core/base/TextFile.h"
#include "core/source/Comments.h"

#include <algorithm>
#include <set>
#include <utility>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::size_t maxIncludeDepth = 64;
/// Headers that hold nothing but includes add no text, and could be pasted without end.
constexpr std::size_t maxIncludes = 100000;

/// One line as the preprocessor sees it, after joining those that end in a backslash.
struct Line
{
    int number = 0;
    std::vector<std::string> physical;
    std::string directive; ///< "include", or empty for code.
    std::string operand;
};

struct File
{
    std::vector<Line> lines;
    std::string guard;        ///< The macro that keeps the file from being read twice, if any.
    bool guardIsOurs = false; ///< Stands in for `#pragma once`, which means nothing inside an expanded text.
    std::size_t guardLine = std::string::npos;
};

std::vector<Line> linesOf(std::string_view source)
{
    const std::string text = withoutComments(source);
    std::vector<Line> lines;
    std::string joined;
    bool continues = false;
    int number = 0;
    for (const std::string_view physical : splitLines(text)) {
        ++number;
        if (!continues) {
            lines.push_back({number});
            joined.clear();
        }
        Line &line = lines.back();
        line.physical.emplace_back(physical);
        continues = physical.ends_with('\\');
        joined += physical.substr(0, physical.size() - (continues ? 1 : 0));
        if (const std::string_view code = trimmed(joined); !continues && code.starts_with('#')) {
            const std::string_view rest = trimmed(code.substr(1));
            // "# 12" is another spelling of "#line 12".
            line.directive = !rest.empty() && isDigit(rest[0]) ? "line" : leadingName(rest);
            line.operand = trimmed(rest.substr(leadingName(rest).size()));
        }
    }
    if (continues) // The next file's first line must not be joined on.
        lines.back().physical.emplace_back();
    return lines;
}

bool opensBranch(const Line &line)
{
    return line.directive.starts_with("if");
}

bool isPragmaOnce(const Line &line)
{
    return line.directive == "pragma" && line.operand == "once";
}

/// Recognises a file that is wholly inside `#ifndef NAME`, `#define NAME`, `#endif`.
void findGuard(File &file)
{
    std::vector<const Line *> code;
    for (const Line &line : file.lines) {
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
    for (const Line *line : code) {
        depth += opensBranch(*line) - (line->directive == "endif");
        if ((depth == 0) != (line == code.back()) || (depth == 1 && line->directive.starts_with("el")))
            return;
    }
    file.guard = name;
    file.guardLine = code[0] - file.lines.data();
}

std::string errorDirective(std::string message)
{
    std::ranges::replace_if(
        message, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '\'');
    return format("#error \"{}\"", message);
}

/// A compiler knows more ways to spell a directive than the expander follows: digraphs, trigraphs, odd white space.
/// Whichever it is, the directive's name is still in the text, behind something that can begin one.
void refuseHiddenIncludes(const Expansion &expansion)
{
    std::string joined;
    int number = 0;
    for (std::string_view line : splitLines(expansion.program.text)) {
        ++number;
        line = line.substr(0, line.find_last_not_of(" \t\f\v") + 1);
        const std::size_t splice = line.ends_with('\\') ? 1 : line.ends_with("?\?/") ? 3 : 0;
        joined += line.substr(0, line.size() - splice);
        if (splice > 0)
            continue;
        const std::string whole = std::exchange(joined, {});
        if (whole.starts_with("#error \"") && !contains(whole, "*/"))
            continue;
        const std::size_t start =
            std::min({whole.find('#'), whole.find("%:"), whole.find("?\?="), whole.find("*/"), whole.size()});
        for (const char *name : {"include", "include_next", "import", "embed"}) {
            if (const SourceLine where = expansion.lines.origin(number); mentions(whole.substr(start), name))
                fail(Status::BadInput, "{}, line {}: '{}' may stand only in a plain #include \"file\"", where.file,
                     where.line, name);
        }
    }
}

class Expander
{
public:
    explicit Expander(const BuildOptions &options)
        : m_options(options)
    {}

    Expansion run(std::string_view source, const fs::path &path)
    {
        std::vector<std::string> words = m_options.flags;
        for (const auto &[name, value] : m_options.defines) {
            // Drivers split options in different ways, so only a plain word is safe there.
            const auto plain = [](char c) { return isNamePart(c) || c == '.' || c == '-' || c == '+'; };
            if (isName(name) && !value.empty() && std::ranges::all_of(value, plain))
                words.push_back(format("-D{}={}", name, value));
            else
                emit(format("#define {} {}", name, value), "", 0);
        }
        m_result.program.options = join(words, " ");
        paste(remember(identityOf(path), source), path);
        if (m_options.reader)
            refuseHiddenIncludes(m_result);
        return std::move(m_result);
    }

private:
    fs::path identityOf(const fs::path &path) const
    {
        std::error_code error;
        return m_options.reader ? path.lexically_normal() : fs::weakly_canonical(path, error);
    }

    const File &remember(const fs::path &identity, std::string_view source)
    {
        File &file = m_files[identity] = File{linesOf(source)};
        file.guardIsOurs = std::ranges::any_of(file.lines, isPragmaOnce);
        if (file.guardIsOurs)
            file.guard = format("KERNELPAD_ONCE_{}", m_files.size());
        else
            findGuard(file);
        return file;
    }

    void emit(std::string_view text, const std::string &file, int line)
    {
        m_result.program.text.append(text).push_back('\n');
        m_result.lines.append(file, line);
        if (m_result.program.text.size() > maxSourceBytes)
            fail(Status::BadInput, "with its headers, the source is over the limit of {}", formatBytes(maxSourceBytes));
    }

    void paste(const File &file, const fs::path &path)
    {
        m_open.push_back(&file);
        m_branches.back().insert(&file);
        if (file.guardIsOurs) {
            emit("#ifndef " + file.guard, path, 1);
            emit("#define " + file.guard, path, 1);
        }
        const std::size_t outerBranches = m_branches.size();
        for (const Line &line : file.lines) {
            if (opensBranch(line) && std::size_t(&line - file.lines.data()) != file.guardLine) {
                m_branches.emplace_back();
            } else if (m_branches.size() > outerBranches && isOneOf(line.directive, "else elif endif")) {
                m_branches.back().clear();
                m_branches.resize(m_branches.size() - (line.directive == "endif" ? 1 : 0));
            } else if (line.directive == "undef") {
                for (auto &pasted : m_branches)
                    std::erase_if(pasted, [&](const File *other) { return other->guard == line.operand; });
            }
            pasteLine(line, path);
        }
        m_branches.resize(outerBranches);
        if (file.guardIsOurs)
            emit("#endif", path, file.lines.back().number);
        m_open.pop_back();
    }

    void pasteLine(const Line &line, const fs::path &path)
    {
        if (isOneOf(line.directive, "include include_next import")) {
            const Outcome outcome = attempt([&] { include(line, path); });
            if (!outcome.ok())
                emit(errorDirective(outcome.message), path, line.number);
            return;
        }
        if (isOneOf(line.directive, "if elif") && contains(line.operand, "__has_include")) {
            emit(format("#{} {}", line.directive, withIncludesAnswered(line.operand, path)), path, line.number);
            return;
        }
        // Only some drivers follow `#line`, and those would then disagree with the line map.
        const bool dropped = line.directive == "line" || isPragmaOnce(line);
        for (int number = line.number; const std::string &physical : line.physical)
            emit(dropped ? "" : physical, path, number++);
    }

    /// The driver knows none of the folders, so it cannot answer `__has_include`.
    std::string withIncludesAnswered(std::string condition, const fs::path &from) const
    {
        constexpr std::string_view keyword = "__has_include";
        for (std::size_t at = 0; (at = condition.find(keyword, at)) != std::string::npos; ++at) {
            const std::string_view rest = trimmed(std::string_view(condition).substr(at + keyword.size()));
            const std::size_t close = rest.find(')');
            if (!rest.starts_with('(') || close == std::string_view::npos)
                continue;
            const Line question{.directive = "include", .operand = std::string(trimmed(rest.substr(1, close - 1)))};
            condition.replace(at, &rest[close] + 1 - &condition[at],
                              attempt([&] { locate(question, from); }).ok() ? "1" : "0");
        }
        return condition;
    }

    std::string read(const fs::path &path, const fs::path &identity)
    {
        if (m_options.reader)
            return m_options.reader(path).value_or("");
        if (const auto edited = m_options.editedHeaders.find(identity); edited != m_options.editedHeaders.end())
            return edited->second;
        if (!m_result.headers.contains(identity))
            m_result.headers[identity] = fileStamp(path); // First, so that a change during the reading shows later.
        return TextFile::read(path, maxSourceBytes).text;
    }

    void include(const Line &line, const fs::path &from)
    {
        if (++m_includeCount == maxIncludes + 1)
            fail(Status::BadInput, "there are more than {} includes", formatCount(maxIncludes));
        if (m_includeCount > maxIncludes)
            return;
        const fs::path path = locate(line, from);
        const fs::path identity = identityOf(path);
        const auto known = m_files.find(identity);
        const File &file = known != m_files.end() ? known->second : remember(identity, read(path, identity));

        // Pasting a guarded header again could multiply the text without end. Its guard will be defined by now; in the
        // rare program where it is not, the compiler says so.
        const bool pasted = std::ranges::any_of(m_branches, [&](const auto &files) { return files.contains(&file); });
        if (pasted && !file.guard.empty()) {
            emit("#ifndef " + file.guard, from, line.number);
            emit(errorDirective(format("{} is needed again here, which Kernelpad cannot follow", line.operand)), from,
                 line.number);
            emit("#endif", from, line.number);
        } else if (std::ranges::count(m_open, &file) >= 2) {
            fail(Status::BadInput, "{} includes itself; give it an include guard", path.filename().string());
        } else if (m_open.size() >= maxIncludeDepth) {
            fail(Status::BadInput, "includes are nested more than {} deep", maxIncludeDepth);
        } else {
            paste(file, path);
        }
    }

    fs::path locate(const Line &line, const fs::path &from) const
    {
        if (line.directive != "include")
            fail(Status::BadInput, "#{} is not supported; use #include", line.directive);
        const bool quoted = line.operand.starts_with('"');
        const std::size_t end = line.operand.find(quoted ? '"' : '>', 1);
        if ((!quoted && !line.operand.starts_with('<')) || end == std::string::npos)
            fail(Status::BadInput, "a computed #include is not supported; write the file's name in quotes");
        std::string name = line.operand.substr(1, end - 1);
        std::ranges::replace(name, '\\', '/');

        std::vector<fs::path> folders = m_options.includeFolders;
        folders.insert(quoted ? folders.begin() : folders.end(), from.parent_path());
        if (m_options.reader)
            return locateConfined(name, folders);
        for (const fs::path &folder : folders) {
            std::error_code error;
            if (fs::is_regular_file(folder / name, error))
                return folder / name;
        }
        fail(Status::BadInput, "'{}' is not beside this file or in an include folder", name);
    }

    fs::path locateConfined(const std::string &name, const std::vector<fs::path> &folders) const
    {
        for (const fs::path &folder : folders) {
            fs::path path = (folder / name).lexically_normal();
            if (!path.empty() && path.is_relative() && *path.begin() != ".." && m_options.reader(path))
                return path;
        }
        fail(Status::BadInput,
             "'{}' is not among the files that are handed in, and an include cannot reach outside them", name);
    }

    const BuildOptions &m_options;
    Expansion m_result;
    std::size_t m_includeCount = 0;
    std::map<fs::path, File> m_files;
    std::vector<const File *> m_open;
    /// For each open `#if` branch, the files that are sure to have been read if that branch is live.
    std::vector<std::set<const File *>> m_branches{1};
};

} // namespace

Expansion expand(std::string_view source, const fs::path &path, const BuildOptions &options)
{
    return Expander(options).run(source, path);
}

} // namespace kernelpad
