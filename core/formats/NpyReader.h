#pragma once

#include "core/formats/ArrayFile.h"

namespace kernelpad {

/// As readArray(). The fields of a structured type go to the lanes of the same names, or else in order.
LoadedData readNpy(const ByteSource &file, const DataRequest &request);
LoadedData readNpy(std::string_view file, const DataRequest &request);

/// The pixel type of the file if it is read as an image with that many dimensions. Three channels count as four.
std::optional<ElementType> pixelOfNpy(const ByteSource &file, std::size_t dimensions);

} // namespace kernelpad
