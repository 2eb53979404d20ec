#pragma once

#include "core/model/DeviceInfo.h"

namespace kernelpad {

/// Asks every driver for its platforms, each in a worker of its own, so that one that crashes or hangs is only a row
/// with a problem. The best devices come first, and platforms with none last.
std::vector<PlatformInfo> listAllPlatforms(double seconds);

} // namespace kernelpad
