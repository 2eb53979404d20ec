#include "core/engine/BuildAdvice.h"
#include "core/languages/cuda/NvidiaSource.h"

#include <algorithm>
#include <ranges>

namespace kernelpad {
namespace {

/// A fix of more lines is left to the editor.
constexpr std::size_t mostNotes = 5;

class Explainer
{
public:
    Explainer(BuildResult &result, const CodeAnswer &review, const Language &language, const DeviceInfo &device)
        : m_result(result)
        , m_review(review)
        , m_language(language)
        , m_device(device)
        , m_source{result.program.expandedSource, result.program.options}
        , m_lines(splitLines(result.program.expandedSource))
    {}

    void run()
    {
        explainObstacles();
        for (const Diagnostic &diagnostic : m_result.diagnostics)
            explain(diagnostic);
        for (const CodeHint &hint : m_review.hints) {
            if (isAboutPrintf(hint))
                add(hint, "");
        }
        m_result.diagnostics = std::move(m_explained);
    }

private:
    static bool isAboutPrintf(const CodeHint &hint) { return hint.kind == CodeHint::Kind::PrintfFormat; }

    SourceLine originOf(const CodePlace &place) const { return m_result.program.lines.origin(place.line); }

    /// The simulator links nothing, so it misses a function only when it makes a kernel.
    void explainObstacles()
    {
        std::vector<KernelInfo> &kernels = m_result.program.kernels;
        const bool canRunSome =
            std::ranges::any_of(kernels, [](const KernelInfo &kernel) { return kernel.obstacle.empty(); });
        for (KernelInfo &kernel : kernels) {
            Diagnostic obstacle{.message = kernel.obstacle};
            const auto feature = m_language.explainMissingFeature(obstacle, m_device, m_source);
            if (kernel.obstacleLine > 0) {
                const SourceLine where = originOf({"", static_cast<int>(kernel.obstacleLine)});
                m_result.diagnostics.push_back(
                    {where.file, where.line, 0, canRunSome ? Severity::Warning : Severity::Error, kernel.obstacle});
                kernel.obstacle = i18n("{}, line {}: {}", where.file, where.line, kernel.obstacle);
                continue;
            }
            if (!feature && !hintForSymbol(obstacle))
                continue;
            if (feature && canRunSome) {
                kernel.obstacle = format("{} [{}]", feature->message, obstacle.message);
                continue;
            }
            if (feature) {
                const SourceLine use = firstUseOf(split(kernel.obstacle, ' ').back());
                obstacle.file = use.file;
                obstacle.line = use.line;
            }
            m_result.diagnostics.push_back(obstacle);
            m_result.succeeded = false;
        }
    }

    SourceLine firstUseOf(std::string_view name) const
    {
        const auto found = std::ranges::find_if(m_lines, [&](std::string_view line) { return mentions(line, name); });
        return found == m_lines.end() ? SourceLine() : originOf({"", static_cast<int>(found - m_lines.begin()) + 1});
    }

    /// A linker's error has a function's name, and no place.
    const CodeHint *hintForSymbol(const Diagnostic &error) const
    {
        const auto found = std::ranges::find_if(m_review.hints, [&](const CodeHint &hint) {
            const std::string &name = hint.name;
            return hint.kind == CodeHint::Kind::UndefinedFunction && !name.empty()
                   && (mentions(error.message, name) || contains(error.message, format("_Z{}{}", name.size(), name)));
        });
        return found == m_review.hints.end() ? nullptr : &*found;
    }

    const CodeHint *hintAt(const Diagnostic &error) const
    {
        const auto found = std::ranges::find_if(m_review.hints, [&](const CodeHint &hint) {
            // Some only repeat clang's message.
            return hint.severity == Severity::Error && hint.place.column == error.column
                   && originOf(hint.place) == SourceLine{error.file, error.line}
                   && std::ranges::count(m_review.diagnostics, hint.message, &Diagnostic::message) == 0;
        });
        return found == m_review.hints.end() ? nullptr : &*found;
    }

    void explain(const Diagnostic &diagnostic)
    {
        if (diagnostic.severity == Severity::Note && m_isExplained)
            return; // Such as the dozens of overloads that did not fit.
        const auto isReplaced = [&](const CodeHint &hint) {
            return isAboutPrintf(hint) && originOf(hint.place) == SourceLine{diagnostic.file, diagnostic.line}
                   && diagnostic.severity == Severity::Warning && contains(diagnostic.message, "vector");
        };
        m_isExplained = true;
        if (std::ranges::any_of(m_review.hints, isReplaced))
            return;
        const CodeHint *hint = diagnostic.severity != Severity::Error ? nullptr
                               : diagnostic.line == 0                 ? hintForSymbol(diagnostic)
                                                                      : hintAt(diagnostic);
        if (hint) {
            add(*hint, diagnostic.line == 0 ? "" : diagnostic.message);
        } else if (const auto feature = m_language.explainMissingFeature(diagnostic, m_device, m_source)) {
            m_explained.emplace_back(diagnostic).message = format("{} [{}]", feature->message, diagnostic.message);
        } else {
            m_explained.push_back(diagnostic);
            m_isExplained = false;
        }
    }

    void addOnce(const Diagnostic &diagnostic)
    {
        if (std::ranges::count(m_explained, diagnostic) == 0)
            m_explained.push_back(diagnostic);
    }

    /// With a note for each line that its fix changes, since only the editor has a button for it.
    void add(const CodeHint &hint, const std::string &driversWords)
    {
        const SourceLine origin = originOf(hint.place);
        addOnce({origin.file, origin.line, hint.place.column, hint.severity,
                 driversWords.empty() ? hint.message : format("{} [{}]", hint.message, driversWords)});
        std::map<int, std::string> changed;
        for (const CodeEdit &edit : hint.edits | std::views::reverse) {
            if (edit.place.line < 1 || edit.place.line > std::ssize(m_lines))
                continue;
            std::string &line = changed.try_emplace(edit.place.line, m_lines[edit.place.line - 1]).first->second;
            line.replace(std::min<std::size_t>(edit.place.column - 1, line.size()), edit.length, edit.text);
        }
        for (const auto &[number, line] : changed) {
            if (const SourceLine at = originOf({"", number}); changed.size() <= mostNotes && at.line > 0)
                addOnce({at.file, at.line, 0, Severity::Note, i18n("write this line as: {}", trimmed(line))});
        }
        if (!hint.edits.empty() && hint.edits[0].place.line == 0) {
            std::vector<std::string> parts;
            for (const std::string_view part : splitLines(trimmed(hint.edits[0].text)))
                parts.emplace_back(trimmed(part));
            addOnce({origin.file, origin.line, 0, Severity::Note, i18n("put this at the top: ") + join(parts, " ")});
        }
    }

    BuildResult &m_result;
    const CodeAnswer &m_review;
    const Language &m_language;
    const DeviceInfo &m_device;
    ProgramSource m_source;
    std::vector<std::string_view> m_lines;
    std::vector<Diagnostic> m_explained;
    bool m_isExplained = false; ///< Of the last message that was no note.
};

} // namespace

protocol::AskAboutCode reviewOf(protocol::Analyze program, const DeviceInfo &device)
{
    program.addressBits = device.addressBits;
    return {std::move(program), device.has("cl_khr_fp64") || device.name.empty(),
            device.computesWithHalves || device.name.empty()};
}

protocol::AskAboutCode preprocessingOf(const ProgramSource &directives, std::vector<protocol::Macro> macros,
                                       const DeviceInfo &device)
{
    // The answers come as warnings, which other options could silence.
    std::string defines;
    for (const std::string_view option : split(directives.options, ' '))
        defines += option.starts_with("-D") ? format("{} ", option) : "";
    return reviewOf({.source = directives.text, .options = defines, .macros = std::move(macros)}, device);
}

void addFeatureHints(CodeAnswer &review, const ProgramSource &source, const Language &language,
                     const DeviceInfo &device)
{
    // NVRTC knows more of CUDA than the analyzer does, so only a build can tell that a name is wrong.
    if (device.hasCudaDriver && language.launchesGrids() && usesMoreOfToolkit(source.text))
        review = {.symbols = std::move(review.symbols)};
    const std::vector<std::string_view> lines = splitLines(source.text);
    for (const Diagnostic &diagnostic : review.diagnostics) {
        auto hint = language.explainMissingFeature(diagnostic, device, source);
        if (!hint)
            continue;
        // The name may come from a macro, which is what stands at the place then.
        std::erase_if(hint->edits, [&](const CodeEdit &edit) {
            const std::string_view line =
                edit.place.line >= 1 && edit.place.line <= std::ssize(lines) ? lines[edit.place.line - 1] : "";
            const std::string_view word =
                leadingName(line.substr(std::min<std::size_t>(edit.place.column - 1, line.size())));
            return !contains(diagnostic.message, format("'{}'", word));
        });
        std::erase_if(review.hints, [&](const CodeHint &other) { return other.place == hint->place; });
        review.hints.push_back(std::move(*hint));
    }
}

void explainBuild(BuildResult &result, const CodeAnswer &review, const Language &language, const DeviceInfo &device)
{
    Explainer(result, review, language, device).run();
}

} // namespace kernelpad
