#pragma once

#include "core/formats/DataFile.h"

namespace kernelpad {

constexpr std::string_view pictureEndings = ".png .jpg .jpeg .bmp .pgm .ppm";

/// Reads PNG, JPEG, BMP, PGM or PPM, which it recognises by the contents. A photograph is rotated to the orientation
/// that its camera recorded.
LoadedData readPicture(std::string_view file, const DataRequest &request);
/// The contents of a file with one of the pictures' endings. Adds a note for whatever would not read back the same.
std::string encodePicture(const Buffer &buffer, std::string_view ending, std::vector<std::string> &notes,
                          const std::stop_token &stop);

} // namespace kernelpad
