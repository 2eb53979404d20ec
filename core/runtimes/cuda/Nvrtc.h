#pragma once

#include "core/runtimes/Runtime.h"

#include <map>
#include <string>
#include <vector>

// NVIDIA's compiler, which is loaded at run time. It needs no GPU.
namespace kernelpad::cuda {

struct NvrtcRequest
{
    std::string source; ///< An expanded source.
    std::string options;
    int architecture = 0;           ///< Such as 90 for an H100.
    std::vector<std::string> names; ///< Expressions for the addresses of the kernels and variables that are wanted.
};

struct NvrtcOutput
{
    std::string binary; ///< Empty if the source has errors.
    std::string ptx;
    std::string log;
    std::map<std::string, std::string> symbols; ///< What the binary calls each of the names.
};

/// Throws, with the way to install it, if NVRTC is missing.
NvrtcOutput compileWithNvrtc(const NvrtcRequest &request);
/// The code of the request's first name, with its lines and its use of registers. It has only a log if the build fails.
MachineCode machineCodeOf(NvrtcRequest request);

} // namespace kernelpad::cuda
