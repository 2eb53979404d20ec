#pragma once

#include "core/formats/Pixels.h"

// PGM and PPM. Qt 6.4 would cut their 16-bit levels to 8, and rescale any others.

namespace kernelpad {

/// Plain (P2, P3) or binary (P5, P6). Throws, with the cause, unless the file is whole.
Pixels decodeNetpbm(std::string_view file);
/// A binary PGM for one channel, or a PPM for three.
std::string encodeNetpbm(const Pixels &picture);

} // namespace kernelpad
