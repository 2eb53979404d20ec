#pragma once

#include "core/notation/Fill.h"
#include "core/notation/Value.h"
#include "core/project/InputCache.h"
#include "core/project/PythonValue.h"

namespace kernelpad {

/// How to make the contents of one buffer.
struct Recipe
{
    BufferValue value;
    ElementType type;
    Shape shape; ///< If empty, the shape comes from the list or the file.
    std::filesystem::path file;
    std::map<EditTarget, std::string> edits;
    bool isImage = false;
    /// Receives the size in bytes before anything is allocated, and throws to refuse it.
    std::function<void(std::uint64_t)> admit;
    std::function<void(BufferPreview)> preview;
    std::optional<PythonValue> python; ///< Set if the value has that form.

    /// The names that the value and the edits read from their scope.
    std::set<std::string> names() const;
    /// A cache key that covers all that make() depends on, apart from the seed, the file's contents and the values of
    /// names().
    std::string key() const;
    InputCache::Input make(const FillContext &context) const;
};

} // namespace kernelpad
