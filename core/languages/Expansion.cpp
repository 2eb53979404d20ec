#include "core/languages/Expansion.h"

#include "core/base/Files.h"
#include "core/base/Outcome.h"
#include "core/languages/Language.h"
#include "core/languages/PositionMacros.h"
#include "core/languages/Preprocessing.h"
#include "core/languages/SourceFile.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::size_t maxIncludeDepth = 64;
/// Headers that hold nothing but includes add no text, and could be pasted without end.
constexpr std::size_t maxIncludes = 100000;
/// Each takes a run of the preprocessor.
constexpr std::size_t maxAnswers = 256;
constexpr std::string_view needsPreprocessor = "needs kernelpad-analyzer, which is missing or not used here";
constexpr std::string_view answerMark = "kernelpad include ";

/// By the number of an open include, in the order of the text: what its operand expands to. Only live ones have one.
using Answers = std::map<std::size_t, std::string>;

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
                fail(Status::BadInput, "{}, line {}: '{}' is allowed only in a plain #include \"file\"", where.file,
                     where.line, name);
        }
    }
}

class Expander
{
public:
    Expander(const Language &language, const BuildOptions &options, const Answers &answers)
        : m_language(language)
        , m_options(options)
        , m_answers(answers)
    {}

    /// The directives alone, with one that prints the number and the operand of each open include. Empty if none is.
    std::string questions() const
    {
        return m_openCount == m_answers.size() || m_isTooDeep
                   ? ""
                   : "#define KERNELPAD_TEXT(x) #x\n#define KERNELPAD_EXPANDED(x) KERNELPAD_TEXT(x)\n" + m_directives;
    }

    Expansion run(std::string_view source, const fs::path &path)
    {
        std::vector<std::string> words = m_options.flags;
        for (const auto &[name, value] : m_options.defines) {
            m_definitions[name].insert({nullptr, value});
            // Drivers split options in different ways, so only a plain word is safe there.
            const auto plain = [](char c) { return isNamePart(c) || c == '.' || c == '-' || c == '+'; };
            if (isName(name) && !value.empty() && std::ranges::all_of(value, plain))
                words.push_back(format("-D{}={}", name, value));
            else
                emitDirective(format("#define {} {}", name, value), "", 0);
        }
        m_result.program.options = join(words, " ");
        m_folder = path.parent_path().lexically_normal();
        paste(remember(identityOf(path), source), path);
        resolvePositionMacros(m_result, m_presumed);
        if (m_options.reader)
            refuseHiddenIncludes(m_result);
        m_language.finishExpansion(m_result, path, m_options);
        return std::move(m_result);
    }

private:
    fs::path identityOf(const fs::path &path) const
    {
        std::error_code error;
        return m_options.reader ? path.lexically_normal() : fs::weakly_canonical(path, error);
    }

    const SourceFile &remember(const fs::path &identity, std::string_view source)
    {
        return m_files[identity] = SourceFile::read(source, m_files.size() + 1);
    }

    void emit(std::string_view text, const std::string &file, int line)
    {
        m_result.program.text.append(text).push_back('\n');
        m_result.lines.append(file, line);
        m_presumed.append(m_numbering.file, line + m_numbering.shift);
        if (m_result.program.text.size() > maxSourceBytes)
            fail(Status::BadInput, "with its headers, the source is over the limit of {}", formatBytes(maxSourceBytes));
    }

    void emitDirective(std::string_view text, const std::string &file, int line)
    {
        m_directives.append(text).push_back('\n');
        emit(text, file, line);
    }

    /// Whether nothing but the file itself can have defined its guard. If so, a defined guard means that it was read.
    bool ownsGuard(const SourceFile &file) const
    {
        const auto found = m_definitions.find(file.guard);
        const auto isOwn = [&](const auto &definition) { return definition.first == &file; };
        return !m_undefined.contains(file.guard)
               && (found == m_definitions.end() || std::ranges::all_of(found->second, isOwn));
    }

    void paste(const SourceFile &file, const fs::path &path)
    {
        // The text holds no path of this machine, so names start from the source's folder.
        const fs::path name =
            m_folder.empty() ? path.lexically_normal() : path.lexically_normal().lexically_relative(m_folder);
        const Numbering outer = std::exchange(m_numbering, {name.empty() ? path.filename() : name});
        m_open.push_back(&file);
        m_branches.back().insert(&file);
        if (file.guardIsOurs) {
            emitDirective("#ifndef " + file.guard, path, 1);
            emitDirective("#define " + file.guard, path, 1);
        }
        const std::size_t guardLine = ownsGuard(file) ? file.guardLine : std::string::npos;
        std::vector<Numbering> beforeBranches;
        for (const LogicalLine &line : file.lines) {
            if (line.opensBranch() && std::size_t(&line - file.lines.data()) != guardLine) {
                m_branches.emplace_back();
                beforeBranches.push_back(m_numbering);
            } else if (!beforeBranches.empty() && isOneOf(line.directive, "else elif endif")) {
                m_branches.back().clear();
                m_numbering = beforeBranches.back();
                if (line.directive == "endif") {
                    m_branches.pop_back();
                    beforeBranches.pop_back();
                }
            }
            noteMacros(line, file);
            pasteLine(line, path);
        }
        m_branches.resize(m_branches.size() - beforeBranches.size());
        if (file.guardIsOurs)
            emitDirective("#endif", path, file.lines.back().number);
        m_open.pop_back();
        m_numbering = outer;
    }

    void noteMacros(const LogicalLine &line, const SourceFile &file)
    {
        const std::string name(leadingName(line.operand));
        if (line.directive == "define") {
            m_definitions[name].insert(
                {&file, std::string(trimmed(std::string_view(line.operand).substr(name.size())))});
        } else if (line.directive == "undef") {
            m_undefined.insert(name);
            for (auto &pasted : m_branches)
                std::erase_if(pasted, [&](const SourceFile *other) { return other->guard == name; });
        }
    }

    void pasteLine(const LogicalLine &line, const fs::path &path)
    {
        if (isOneOf(line.directive, "include include_next import")) {
            const Outcome outcome = attempt([&] { include(line, path); });
            if (!outcome.ok())
                emit(errorDirective(outcome.message), path, line.number);
            return;
        }
        if (isOneOf(line.directive, "if elif") && contains(line.operand, "__has_include")) {
            pasteTestOfIncludes(line, path);
            return;
        }
        // Only some drivers follow `#line`, and those would then disagree with the line map.
        const bool dropped = line.directive == "line" || line.isPragmaOnce();
        const bool changesMacros = line.directive.starts_with("if") || line.directive.starts_with("el")
                                   || isOneOf(line.directive, "endif define undef")
                                   || isOneOf(leadingName(line.operand), "push_macro pop_macro");
        for (int number = line.number; const std::string &physical : line.physical) {
            if (changesMacros)
                emitDirective(physical, path, number++);
            else
                emit(dropped ? "" : physical, path, number++);
        }
        if (line.directive == "line")
            renumber(line);
    }

    void renumber(const LogicalLine &line)
    {
        const std::string &operand = line.operand;
        int number = 0;
        std::from_chars(operand.data(), operand.data() + operand.size(), number);
        if (number < 1 || number > 1 << 30)
            return;
        m_numbering.shift = number - line.number - static_cast<int>(line.physical.size());
        if (const std::size_t quote = operand.find('"'); quote != operand.rfind('"'))
            m_numbering.file = operand.substr(quote + 1, operand.rfind('"') - quote - 1);
    }

    /// The driver knows none of the folders, so it cannot answer `__has_include`.
    void pasteTestOfIncludes(const LogicalLine &line, const fs::path &from)
    {
        constexpr std::string_view keyword = "__has_include";
        std::string directive = line.directive;
        std::string condition = line.operand;
        for (std::size_t at = 0; (at = condition.find(keyword, at)) != std::string::npos; ++at) {
            const std::string_view rest = trimmed(std::string_view(condition).substr(at + keyword.size()));
            std::size_t close = 0;
            for (int depth = 0; close < rest.size() && (depth += (rest[close] == '(') - (rest[close] == ')')) > 0;)
                ++close;
            if (!rest.starts_with('(') || close == rest.size())
                continue;
            std::optional<std::string> name(trimmed(rest.substr(1, close - 1)));
            if (!isPlainName(*name)) {
                // The question stands in a branch of its own, which is live if the test is reached.
                const bool isOpen = !m_answers.contains(m_openCount);
                if (isOpen)
                    emitDirective(format("#{} 1", std::exchange(directive, "elif")), from, line.number);
                name = ask(*name);
                if (isOpen)
                    emit(errorDirective(format("a computed __has_include {}", needsPreprocessor)), from, line.number);
            }
            const bool isThere = name && attempt([&] { locate(*name, from); }).ok();
            condition.replace(at, &rest[close] + 1 - &condition[at], isThere ? "1" : "0");
        }
        emitDirective(format("#{} {}", directive, condition), from, line.number);
    }

    static bool isPlainName(std::string_view operand) { return operand.starts_with('"') || operand.starts_with('<'); }

    /// What the operand expands to here, if the preprocessor has been asked and has come by.
    std::optional<std::string> ask(const std::string &operand)
    {
        const std::size_t number = m_openCount++;
        if (m_answers.contains(number))
            return m_answers.at(number);
        m_directives += format("#pragma message(\"{}{} \" KERNELPAD_EXPANDED({}))\n", answerMark, number, operand);
        return {};
    }

    std::string read(const fs::path &path, const fs::path &identity)
    {
        if (m_options.reader)
            return m_options.reader(path).value_or("");
        if (const auto edited = m_options.editedHeaders.find(identity); edited != m_options.editedHeaders.end())
            return edited->second;
        if (!m_result.headers.contains(identity))
            m_result.headers[identity] = fileStamp(path); // First, so that a change during the reading shows later.
        std::string bytes = readFile(path, maxSourceBytes);
        if (!m_options.decode)
            return bytes;
        return within(i18n("cannot read ") + path.string(), [&] { return m_options.decode(std::move(bytes)); });
    }

    void include(const LogicalLine &line, const fs::path &from)
    {
        if (++m_includeCount == maxIncludes + 1)
            fail(Status::BadInput, "there are more than {} includes", formatCount(maxIncludes));
        if (m_includeCount > maxIncludes)
            return;
        if (line.directive != "include")
            fail(Status::BadInput, "#{} is not supported; use #include", line.directive);
        if (isPlainName(line.operand)) {
            includeFile(line.operand, line, from);
            return;
        }
        // A macro that has only ever been one name in quotes needs no preprocessor.
        const auto found = m_definitions.find(line.operand);
        if (found != m_definitions.end() && found->second.size() == 1
            && found->second.begin()->second.starts_with('"')) {
            const std::string name = found->second.begin()->second;
            emitDirective("#ifndef " + line.operand, from, line.number);
            emit(errorDirective(format("{} is not defined here, so it names no file", line.operand)), from,
                 line.number);
            emitDirective("#endif", from, line.number);
            includeFile(name, line, from);
        } else if (const auto name = ask(line.operand)) {
            includeFile(*name, line, from);
        } else {
            fail(Status::BadInput, "a computed #include {}; write the file's name in quotes", needsPreprocessor);
        }
    }

    void includeFile(const std::string &name, const LogicalLine &line, const fs::path &from)
    {
        if (const auto replacement = m_language.replaceMissingHeader(name);
            replacement && !attempt([&] { locate(name, from); }).ok()) {
            emit(*replacement, from, line.number);
            return;
        }
        const fs::path path = locate(name, from);
        const fs::path identity = identityOf(path);
        const auto known = m_files.find(identity);
        const SourceFile &file = known != m_files.end() ? known->second : remember(identity, read(path, identity));

        // Pasting a guarded header again could multiply the text without end, and its guard is defined by now.
        const bool pasted = std::ranges::any_of(m_branches, [&](const auto &files) { return files.contains(&file); });
        if (pasted && !file.guard.empty() && !m_undefined.contains(file.guard)) {
            emit("#ifndef " + file.guard, from, line.number);
            emit(errorDirective(format("{} is needed again here, which Kernelpad cannot follow", name)), from,
                 line.number);
            emit("#endif", from, line.number);
        } else if (m_open.size() >= maxIncludeDepth) {
            m_isTooDeep = true;
            if (std::ranges::count(m_open, &file) >= 2)
                fail(Status::BadInput, "{} includes itself; give it an include guard", path.filename().string());
            fail(Status::BadInput, "includes are nested more than {} deep", maxIncludeDepth);
        } else if (std::ranges::count(m_open, &file) >= 2 && !ask("0")) {
            fail(Status::BadInput, "{} includes itself; give it an include guard", path.filename().string());
        } else {
            paste(file, path);
        }
    }

    fs::path locate(const std::string &operand, const fs::path &from) const
    {
        const bool quoted = operand.starts_with('"');
        const std::size_t end = operand.find(quoted ? '"' : '>', 1);
        if (!isPlainName(operand) || end == std::string::npos)
            fail(Status::BadInput, "#include takes a file's name in quotes, not {}",
                 operand.empty() ? "nothing" : shortened(operand));
        std::string name = operand.substr(1, end - 1);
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

    /// What `__FILE__` is, and what `__LINE__` is ahead of the line's own number.
    struct Numbering
    {
        std::string file;
        int shift = 0;
    };

    const Language &m_language;
    const BuildOptions &m_options;
    const Answers &m_answers;
    Expansion m_result;
    fs::path m_folder;
    Numbering m_numbering;
    LineMap m_presumed;
    std::string m_directives;
    std::size_t m_openCount = 0;
    bool m_isTooDeep = false;
    /// By name, where and as what it has been defined so far, in live branches or dead ones. The options are no file.
    std::map<std::string, std::set<std::pair<const SourceFile *, std::string>>> m_definitions;
    std::set<std::string> m_undefined;
    std::size_t m_includeCount = 0;
    std::map<fs::path, SourceFile> m_files;
    std::vector<const SourceFile *> m_open;
    /// For each open `#if` branch, the files that are sure to have been read if that branch is live.
    std::vector<std::set<const SourceFile *>> m_branches{1};
};

} // namespace

Expansion expand(std::string_view source, const fs::path &path, const BuildOptions &options)
{
    return expand(source, path, options, {});
}

Expansion expand(std::string_view source, const fs::path &path, const BuildOptions &options,
                 const Preprocessor &preprocessor)
{
    // A header may change what all later includes mean, so only the first live one is believed each time.
    for (Answers answers;;) {
        Expander expander(languageOf(path, source), options, answers);
        Expansion expansion = expander.run(source, path);
        const std::string questions = preprocessor ? expander.questions() : "";
        if (questions.empty())
            return expansion;
        const std::vector<Diagnostic> messages = preprocessor({questions, expansion.program.options});
        const auto first = std::ranges::find_if(
            messages, [](const Diagnostic &message) { return message.message.starts_with(answerMark); });
        if (first == messages.end())
            return expansion;
        const std::string answer = first->message.substr(answerMark.size());
        std::size_t number = 0;
        const char *end = std::from_chars(answer.data(), answer.data() + answer.size(), number).ptr;
        if (!answers.emplace(number, trimmed(end)).second || answers.size() > maxAnswers)
            fail(Status::BadInput, "more than {} includes are computed, or make a file include itself", maxAnswers);
    }
}

bool leavesIncludesOpen(const ProgramSource &program)
{
    return contains(program.text, needsPreprocessor);
}

} // namespace kernelpad
