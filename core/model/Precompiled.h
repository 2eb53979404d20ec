#pragma once

#include "core/model/KernelInfo.h"

namespace kernelpad {

/// What the analyzer compiles a source for.
enum class CompileTarget {
    None,       ///< The driver takes the source as it is.
    Signatures, ///< The driver compiles the source, but cannot tell the kernels' arguments.
    Processor,  ///< SPIR for a CPU.
    Simulator,  ///< SPIR for the simulator, with the built-in functions of Kernelpad's plugin.
};

/// What the analyzer makes of a source before a driver gets it.
struct Precompiled
{
    bool hasFailed = false;
    bool hasSafeJumps = false; ///< No jump is left that PoCL 3.1 would compile wrongly.
    std::string log;
    std::vector<std::byte> module;   ///< LLVM bitcode. If it is empty, the driver compiles the source.
    std::vector<KernelInfo> kernels; ///< If this is empty, the driver describes the kernels.
};

/// A kernel on a CPU reports a failed `assert` by writing to this address, which no process can map.
constexpr std::uintptr_t assertionAddress = 0xA55;

} // namespace kernelpad
