#pragma once

#include "core/data/KernelInfo.h"
#include "core/source/Outline.h"

#include <array>

namespace kernelpad {

// What a kernel's text suggests about the data that it wants. Sizes are expressions in the value notation, made of
// integer arguments, defines and numbers; they are empty where the text gives no hint.

struct BufferUse
{
    bool isRead = false; ///< Other than by an atomic update.
    bool isWritten = false;
    std::string length;                ///< The `n` of `x[k]` with `k < n`, if that is the only index.
    std::string rowLength;             ///< The `width` of `x[row * width + col]`.
    std::string rowCount;              ///< The bound of that `row`.
    int rowDimension = -1;             ///< Whose global id that `row` is, if it is one.
    int columnDimension = -1;          ///< The same for that `col`.
    int stride = 1;                    ///< The 3 of `rgb[3 * i]`, or the 4 of `vload4(i, x)`.
    std::optional<PixelFamily> family; ///< Of the functions that read or write an image.
};

struct KernelUse
{
    std::size_t dimensions = 1;
    std::array<std::string, 3> idBounds; ///< What each global id is compared with.
    std::vector<std::string> localArray; ///< The sizes of the first `local` array.
    std::map<std::string, BufferUse> buffers;
};

KernelUse scanKernel(const Outline &outline, const KernelInfo &kernel,
                     const std::map<std::string, std::string> &defines);

} // namespace kernelpad
