#pragma once

#include "core/helpers/analyzer/TranslationUnit.h"

namespace kernelpad {

struct CodeToken
{
    CXTokenKind kind = CXToken_Punctuation;
    std::string text;
    CodePlace place;
};

/// A whole source, function bodies too, as clang sees it for a device. It may have any errors. Places are those of the
/// request's source.
class ParsedSource
{
public:
    /// Throws if clang cannot be used at all.
    explicit ParsedSource(const protocol::AskAboutCode &request);

    /// Errors and warnings.
    const std::vector<Diagnostic> &diagnostics() const { return m_diagnostics; }
    /// The errors for which clang itself knows the remedy.
    const std::vector<CodeHint> &remedies() const { return m_remedies; }
    /// Leaves out the tokens in dead branches of `#if`.
    std::vector<CodeToken> tokens() const;
    std::vector<CXCursor> topLevel() const;
    CXCursor cursorAt(const CodePlace &place) const;
    std::vector<CodeToken> tokensOf(CXCursor cursor) const;
    /// The place has line 0 if the location is outside the source.
    CodePlace placeOf(CXSourceLocation location) const;
    void forEachCompletion(const CodePlace &place, const std::function<void(const CXCompletionResult &)> &take) const;

private:
    void readDiagnostics();
    void readRemedy(CXDiagnostic diagnostic);
    std::vector<CodeToken> tokensIn(CXSourceRange range) const;

    UnsavedFiles m_files;
    int m_preambleLines = 0;
    std::unique_ptr<void, decltype(&clang_disposeIndex)> m_index;
    std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> m_unit;
    CXFile m_file = nullptr;
    std::vector<Diagnostic> m_diagnostics;
    std::vector<CodeHint> m_remedies;
};

} // namespace kernelpad
