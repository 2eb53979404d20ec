#pragma once

#include "core/model/Range.h"
#include "core/runtimes/opencl/Device.h"

namespace kernelpad {

/// Does not wait. `event` may be null.
void enqueueRange(const Device &device, const cl::CommandQueue &queue, const cl::Kernel &kernel, const Range &range,
                  cl::Event *event);

} // namespace kernelpad
