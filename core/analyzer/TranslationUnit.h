#pragma once

#include "core/protocol/Messages.h"

#include <clang-c/Index.h>

#include <memory>

namespace kernelpad {

/// Takes the string over.
std::string textOf(CXString string);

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
