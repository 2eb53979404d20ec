#pragma once

#include "core/formats/DataFile.h"

namespace kernelpad {

/// Converts the file's numbers to the wanted type. One that does not fit is an error, and rounding is noted.
LoadedData readNpy(std::string_view file, const DataRequest &request);

} // namespace kernelpad
