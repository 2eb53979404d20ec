#pragma once

#include "core/ipc/Messages.h"

// What clang reads in front of a source.
namespace kernelpad {

/// What the options define with `-D`.
std::map<std::string, std::string> definesOf(const protocol::Analyze &request);
/// The `#define` and `#undef` lines that go before the source. Clang's own macros describe a device that can do
/// everything, so these lines replace them with this device's.
std::string macroLinesFor(const protocol::Analyze &request);
/// Clang knows PTX's kinds of register only when it compiles for NVIDIA's GPUs, so here each of them is "r".
std::string sourceForClang(const protocol::Analyze &request);
/// "-cl-std=CL1.2", unless the options or the device's macros tell of a later version.
std::string standardFor(const protocol::Analyze &request);

/// The declarations that the source's language starts with. The macro lines are not among them.
std::string builtInsFor(const protocol::Analyze &request);
/// The functions of OpenCL C 2.0 and of sub-groups that the source may use and that the simulator lacks.
std::string simulatorFunctionsFor(const protocol::Analyze &request);
/// The flags of `clang -cc1` for the dialect of CUDA's C++.
std::vector<std::string> cudaDialectFlags();

} // namespace kernelpad
