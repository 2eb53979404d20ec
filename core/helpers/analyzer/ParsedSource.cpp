#include "core/helpers/analyzer/ParsedSource.h"
#include "core/languages/cuda/CudaLanguage.h"

#include <algorithm>

namespace kernelpad {
namespace {

std::vector<std::string> flagsFor(const protocol::AskAboutCode &request)
{
    std::vector<std::string> flags = languageFlagsFor(request.program);
    flags.emplace_back("-ferror-limit=100");
    flags.emplace_back("-fspell-checking");
    if (isCuda(request.program.options))
        return flags;
    // Other extensions stay on, since drivers accept many that they do not list.
    flags.emplace_back("-Xclang");
    flags.push_back(format("-cl-ext={0}cl_khr_fp64,{0}__opencl_c_fp64,{1}cl_khr_fp16", request.hasDoubles ? '+' : '-',
                           request.hasHalves ? '+' : '-'));
    for (const std::string_view option : split(request.program.options, ' ')) {
        if (isOneOf(option, "-w -Werror -cl-single-precision-constant"))
            flags.emplace_back(option);
    }
    return flags;
}

} // namespace

ParsedSource::ParsedSource(const protocol::AskAboutCode &request)
    : m_files(request.program, macroLinesFor(request.program) + sourceForClang(request.program))
    , m_preambleLines(static_cast<int>(std::ranges::count(macroLinesFor(request.program), '\n')))
    , m_index(clang_createIndex(0, 0), clang_disposeIndex)
    , m_unit(nullptr, clang_disposeTranslationUnit)
{
    m_unit.reset(m_files.parse(m_index.get(), flagsFor(request), CXTranslationUnit_DetailedPreprocessingRecord));
    m_file = clang_getFile(m_unit.get(), UnsavedFiles::name());
    readDiagnostics();
}

void ParsedSource::readDiagnostics()
{
    for (unsigned index = 0; index < clang_getNumDiagnostics(m_unit.get()); ++index) {
        const std::unique_ptr<void, decltype(&clang_disposeDiagnostic)> diagnostic(
            clang_getDiagnostic(m_unit.get(), index), clang_disposeDiagnostic);
        const CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic.get());
        const CodePlace place = placeOf(clang_getDiagnosticLocation(diagnostic.get()));
        std::string message = textOf(clang_getDiagnosticSpelling(diagnostic.get()));
        if (severity < CXDiagnostic_Warning || place.line == 0)
            continue;
        m_diagnostics.push_back({"", place.line, place.column,
                                 severity == CXDiagnostic_Warning ? Severity::Warning : Severity::Error,
                                 std::move(message)});
        if (severity == CXDiagnostic_Error && clang_getDiagnosticNumFixIts(diagnostic.get()) == 1)
            readRemedy(diagnostic.get());
    }
}

void ParsedSource::readRemedy(CXDiagnostic diagnostic)
{
    CXSourceRange range;
    const std::string text = textOf(clang_getDiagnosticFixIt(diagnostic, 0, &range));
    const CodePlace first = placeOf(clang_getRangeStart(range));
    const CodePlace last = placeOf(clang_getRangeEnd(range));
    if (first.line == 0 || first.line != last.line || last.column < first.column || trimmed(text).empty())
        return;
    const Diagnostic &error = m_diagnostics.back();
    m_remedies.push_back({{"", error.line, error.column},
                          Severity::Error,
                          error.message,
                          format("{} {}", first == last ? i18n("Insert") : i18n("Change it to"), trimmed(text)),
                          {{first, last.column - first.column, text}}});
}

CodePlace ParsedSource::placeOf(CXSourceLocation location) const
{
    CXFile file = nullptr;
    unsigned line = 0;
    unsigned column = 0;
    clang_getFileLocation(location, &file, &line, &column, nullptr);
    // clang_File_isEqual() takes any two files that are not on disk for the same.
    if (!file || file != m_file || static_cast<int>(line) <= m_preambleLines)
        return {};
    return {"", static_cast<int>(line) - m_preambleLines, static_cast<int>(column)};
}

std::vector<CodeToken> ParsedSource::tokensIn(CXSourceRange range) const
{
    CXToken *found = nullptr;
    unsigned count = 0;
    clang_tokenize(m_unit.get(), range, &found, &count);
    std::vector<CodeToken> result;
    result.reserve(count);
    for (const CXToken &token : std::span(found, count))
        result.push_back({clang_getTokenKind(token), textOf(clang_getTokenSpelling(m_unit.get(), token)),
                          placeOf(clang_getTokenLocation(m_unit.get(), token))});
    clang_disposeTokens(m_unit.get(), found, count);
    return result;
}

std::vector<CodeToken> ParsedSource::tokensOf(CXCursor cursor) const
{
    return tokensIn(clang_getCursorExtent(cursor));
}

std::vector<CodeToken> ParsedSource::tokens() const
{
    std::vector<CodeToken> all =
        tokensIn(clang_getRange(clang_getLocation(m_unit.get(), m_file, m_preambleLines + 1, 1),
                                clang_getLocationForOffset(m_unit.get(), m_file, m_files.text().size())));
    const std::unique_ptr<CXSourceRangeList, decltype(&clang_disposeSourceRangeList)> skipped(
        clang_getSkippedRanges(m_unit.get(), m_file), clang_disposeSourceRangeList);
    std::vector<bool> isDead(std::ranges::count(m_files.text(), '\n') + 2);
    for (const CXSourceRange &range : std::span(skipped->ranges, skipped->count)) {
        const int last = placeOf(clang_getRangeEnd(range)).line;
        for (int line = placeOf(clang_getRangeStart(range)).line; line <= last; ++line)
            isDead.at(line) = true;
    }
    std::erase_if(all, [&](const CodeToken &token) { return isDead.at(token.place.line); });
    return all;
}

std::vector<CXCursor> ParsedSource::topLevel() const
{
    std::vector<CXCursor> cursors;
    clang_visitChildren(
        clang_getTranslationUnitCursor(m_unit.get()),
        [](CXCursor cursor, CXCursor, CXClientData found) {
            static_cast<std::vector<CXCursor> *>(found)->push_back(cursor);
            return CXChildVisit_Continue;
        },
        &cursors);
    std::erase_if(cursors, [this](CXCursor cursor) { return placeOf(clang_getCursorLocation(cursor)).line == 0; });
    return cursors;
}

CXCursor ParsedSource::cursorAt(const CodePlace &place) const
{
    return clang_getCursor(m_unit.get(),
                           clang_getLocation(m_unit.get(), m_file, place.line + m_preambleLines, place.column));
}

void ParsedSource::forEachCompletion(const CodePlace &place,
                                     const std::function<void(const CXCompletionResult &)> &take) const
{
    auto files = m_files.list();
    const std::unique_ptr<CXCodeCompleteResults, decltype(&clang_disposeCodeCompleteResults)> results(
        clang_codeCompleteAt(m_unit.get(), UnsavedFiles::name(), place.line + m_preambleLines, place.column,
                             files.data(), files.size(), CXCodeComplete_IncludeMacros),
        clang_disposeCodeCompleteResults);
    if (!results)
        return;
    // They come in the order of their addresses, which differs from run to run.
    clang_sortCodeCompletionResults(results->Results, results->NumResults);
    std::ranges::for_each(std::span(results->Results, results->NumResults), take);
}

} // namespace kernelpad
