#pragma once

#include "core/model/DeviceInfo.h"

// What is known about particular OpenCL drivers. No other code tests the name of a platform, a vendor or a driver.

namespace kernelpad {

/// Sets the capabilities and quirks that no query reveals, once the rest of the description is filled in.
void addDriverKnowledge(DeviceInfo &device);

/// How to turn on the devices of a platform that lists none. It is empty if no way is known.
std::string_view howToEnableDevices(const PlatformInfo &platform);

/// A word that chooses the platform's devices when the name of its library is not known, such as "pocl".
std::string shortNameOf(const PlatformInfo &platform);

} // namespace kernelpad
