#pragma once

#include "core/runtimes/Runtime.h"
#include "core/runtimes/opencl/Program.h"

namespace kernelpad {

/// PoCL compiles a kernel anew for each local size. The process should have launched it with just one.
MachineCode machineCodeOf(const Device &device, const Program &program, const std::string &kernel);

} // namespace kernelpad
