#pragma once

#include "core/helpers/analyzer/clang/Preludes.h"

#include <clang-c/Index.h>

#include <array>
#include <memory>

namespace kernelpad {

/// Returns the string's text, and disposes of the string.
std::string textOf(CXString string);
std::vector<std::string> languageFlagsFor(const protocol::Analyze &request);

/// A text and the header in front of it, as libclang takes them.
class UnsavedFiles
{
public:
    UnsavedFiles(const protocol::Analyze &request, std::string text);

    static const char *name();
    const std::string &text() const { return m_text; }
    std::array<CXUnsavedFile, 2> list() const;
    /// The caller owns the unit. Throws if clang makes none.
    CXTranslationUnit parse(CXIndex index, const std::vector<std::string> &flags, unsigned options) const;

private:
    std::string m_text;
    std::string m_header;
};

/// A source's declarations, as clang sees them with a device's macros. Function bodies are passed over.
class TranslationUnit
{
public:
    /// Throws if a declaration that a kernel's signature could depend on has an error. Clang would go on with `int` in
    /// the place of what it does not know, and give layouts that are wrong.
    explicit TranslationUnit(const protocol::Analyze &request);

    const std::vector<CXCursor> &declarations() const { return m_declarations; }

private:
    bool isBesideTheTypes(CXSourceLocation location, const std::vector<std::string> &kernels) const;

    std::unique_ptr<void, decltype(&clang_disposeIndex)> m_index;
    std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> m_unit;
    std::vector<CXCursor> m_declarations; ///< The declarations at the top level of the source itself.
};

} // namespace kernelpad
