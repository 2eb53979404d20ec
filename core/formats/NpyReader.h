#pragma once

#include "core/formats/ArrayFile.h"

namespace kernelpad {

/// As readArray(). The fields of a structured type go to the lanes of the same names, or else in order.
LoadedData readNpy(const ByteSource &file, const DataRequest &request);
LoadedData readNpy(std::string_view file, const DataRequest &request);

/// What a pixel would be if the file were an image of so many dimensions. Three channels count as four.
std::optional<ElementType> pixelOfNpy(const ByteSource &file, std::size_t dimensions);

} // namespace kernelpad
