#pragma once

#include "core/data/ElementType.h"

#include <set>

namespace kernelpad {

/// The text of a pointer argument or of an expectation, taken apart. Its expressions are still text.
struct BufferValue
{
    enum class Form {
        Zeros,  ///< `[n]`
        List,   ///< `1, 2, 3`
        Fill,   ///< `[n] i * 0.5`
        File,   ///< `@data.csv`
        NoInit, ///< `[n] noinit`
        Null,   ///< `null`
        Alias,  ///< `&other`
    };

    Form form = Form::Zeros;
    std::optional<ElementType> type;
    std::vector<std::string> shape;
    std::string body; ///< The list, the expression, the path or the other argument's name.

    static BufferValue parse(std::string_view text);

    std::string text() const;
    /// The names that the body reads from its scope.
    std::set<std::string> namesInBody() const;
};

} // namespace kernelpad
