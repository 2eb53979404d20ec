#pragma once

#include "core/runtimes/opencl/Program.h"

namespace kernelpad {

/// What a driver gives away of a compiled kernel. Each part may be empty.
struct MachineCode
{
    std::string text;    ///< PTX.
    std::string library; ///< The bytes of an ELF file.
    std::string log;     ///< Of a build that reports registers and spills.
};

/// PoCL compiles a kernel anew for each local size. The process should have launched it with just one.
MachineCode machineCodeOf(const Device &device, const Program &program, const std::string &kernel);

} // namespace kernelpad
