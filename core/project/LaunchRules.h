#pragma once

#include "core/project/Plan.h"

namespace kernelpad {

/// The first of OpenCL's rules that the plan's launch breaks, with the numbers and the ways out. Drivers answer all of
/// these with a bare error code.
Problem checkLaunch(const Plan &plan, const DeviceInfo &device);

} // namespace kernelpad
