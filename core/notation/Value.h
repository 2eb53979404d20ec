#pragma once

#include "core/model/ElementType.h"

#include <set>

namespace kernelpad {

/// What stands in front of a value to say which type it has: `float`, `struct Body`, or members of unions, as
/// `.value.f`.
struct TypePick
{
    std::optional<ElementType> builtIn;
    std::string record; ///< The name of a struct or union, with its keyword.
    std::vector<std::string> members;

    /// Parses a pick at the start of `text`, and removes it from `text`.
    static TypePick take(std::string_view &text);
    std::string text() const;
};

/// The text of a pointer argument or of an expectation, taken apart. Its expressions are still text.
struct BufferValue
{
    enum class Form {
        Zeros,  ///< `[n]`
        List,   ///< `1, 2, 3`
        Fill,   ///< `[n] i * 0.5`
        File,   ///< `@data.csv` or `@data.npz:x`
        Python, ///< `python:ref.py:softmax`
        NoInit, ///< `[n] noinit`
        Null,   ///< `null`
        Alias,  ///< `&other`
    };

    Form form = Form::Zeros;
    std::optional<ElementType> type;
    std::vector<std::string> shape;
    std::string body;                 ///< The list, the expression, the path or the other argument's name.
    std::string record;               ///< A struct or union in place of `type`, as in TypePick.
    std::vector<std::string> members; ///< The picked members of unions, as in TypePick.
    std::string part;                 ///< The array of a `.npz` file, or the function of a Python file.

    static BufferValue parse(std::string_view text);

    std::string text() const;
    bool namesFile() const { return form == Form::File || form == Form::Python; }
    TypePick pick() const { return {type, record, members}; }
    void setPick(TypePick pick);
    /// The names that the body reads from its scope.
    std::set<std::string> namesInBody() const;
};

/// An expectation that another run provides: `kernel:NAME [GLOBAL] [LOCAL]` or `device:NAME`. A kernel in another
/// source is named as `kernel:FILE` or `kernel:FILE:NAME`.
struct ReferenceValue
{
    std::string kernel;
    std::string device;
    std::vector<std::string> global; ///< If empty, the reference uses the same launch.
    std::vector<std::string> local;
    std::string file;

    /// Returns nothing if the text is of another form.
    static std::optional<ReferenceValue> parse(std::string_view text);
};

} // namespace kernelpad
