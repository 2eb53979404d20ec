#pragma once

#include "core/project/Plan.h"

namespace kernelpad {

/// As checkRange(), with fixes that change the setup.
Problem checkLaunch(const Plan &plan, const DeviceInfo &device);

} // namespace kernelpad
