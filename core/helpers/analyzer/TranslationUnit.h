#pragma once

#include "core/ipc/Messages.h"

#include <clang-c/Index.h>

#include <array>
#include <memory>

namespace kernelpad {

/// Returns the string's text, and disposes of the string.
std::string textOf(CXString string);
/// What the options define with `-D`.
std::map<std::string, std::string> definesOf(const protocol::Analyze &request);
/// The `#define` and `#undef` lines that go before the source. Clang's own macros describe a device that can do
/// everything, so these lines replace them with this device's.
std::string macroLinesFor(const protocol::Analyze &request);
/// "-cl-std=CL1.2", unless the device's macros tell of a later version.
std::string standardFor(const protocol::Analyze &request);
std::vector<std::string> languageFlagsFor(const protocol::Analyze &request);
/// The in-memory files for clang: the source, which points into `text`, and the header that the flags name.
std::array<CXUnsavedFile, 2> filesFor(const char *name, const std::string &text);
/// The caller owns the unit. Throws if clang makes none.
CXTranslationUnit parseText(CXIndex index, const char *name, const std::string &text,
                            const std::vector<std::string> &flags, unsigned options);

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
