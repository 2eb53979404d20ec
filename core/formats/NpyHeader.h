#pragma once

#include "core/data/Buffer.h"

namespace kernelpad {

/// What the start of a NumPy `.npy` file, of version 1 to 3, says about the data behind it.
struct NpyHeader
{
    /// One number of an item. A structured or complex item has several.
    struct Field
    {
        ScalarType type;
        std::size_t offset;
        bool isBigEndian;
    };

    std::vector<Field> fields;
    std::size_t itemSize = 0;
    Shape shape;
    bool isFortranOrder = false;
    std::string_view data; ///< Points into the file, and is as long as the shape needs.

    /// Throws, with the cause, unless the file is whole and holds numbers.
    static NpyHeader parse(std::string_view file);
    /// The header for a buffer. The components of a vector become the last dimension.
    static std::string textFor(const Buffer &buffer);
};

} // namespace kernelpad
