#pragma once

#include "core/runtimes/Runtime.h"

namespace kernelpad {

/// NVIDIA's own driver. Its one driver is found only on a machine that has the library.
const Runtime &cudaRuntime();

/// Opens for CUDA a device that OpenCL has listed.
std::unique_ptr<DeviceSession> openForCuda(const DeviceInfo &device);

} // namespace kernelpad
