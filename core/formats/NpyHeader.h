#pragma once

#include "core/formats/ArrayFile.h"

namespace kernelpad {

/// What the start of a NumPy `.npy` file, of version 1 to 3, says about the data behind it.
struct NpyHeader : ArrayLayout
{
    /// The longest header in bytes. It is enough for the most fields that a struct may have.
    static constexpr std::uint64_t longest = 1 << 22;

    /// `start` is the whole file, or at least its first `longest` bytes. Throws, with the cause, unless the file is
    /// complete and holds numbers.
    static NpyHeader parse(std::string_view start, std::uint64_t fileSize);
    /// The header for a buffer. The components of a vector become the last dimension, and a struct a structured type.
    static std::string textFor(const Buffer &buffer);
};

} // namespace kernelpad
