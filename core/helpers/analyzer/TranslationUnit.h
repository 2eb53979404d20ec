#pragma once

#include "core/ipc/Messages.h"

#include <clang-c/Index.h>

#include <array>
#include <memory>

namespace kernelpad {

/// Takes the string over.
std::string textOf(CXString string);
/// What the options define with `-D`.
std::map<std::string, std::string> definesOf(const protocol::Analyze &request);
/// To go before the source. Clang's own macros are those of a device that can do everything, so they give way to this
/// device's.
std::string macroLinesFor(const protocol::Analyze &request);
/// "-cl-std=CL1.2", unless the device's macros tell of a later version.
std::string standardFor(const protocol::Analyze &request);
std::vector<std::string> languageFlagsFor(const protocol::Analyze &request);
/// The source, and the header that the flags name. They point into `text`.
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
    std::vector<CXCursor> m_declarations; ///< At the top level of the source itself.
};

} // namespace kernelpad
