#pragma once

#include "core/formats/ArrayFile.h"

namespace kernelpad {

/// As readArray(). The fields of a structured type go to the lanes of the same names, or else in order.
LoadedData readNpy(const ByteSource &file, const DataRequest &request);
LoadedData readNpy(std::string_view file, const DataRequest &request);

} // namespace kernelpad
