#pragma once

#include "core/model/Precompiled.h"
#include "core/runtimes/opencl/Device.h"

#include <map>

namespace kernelpad {

/// The result of building a source, good or bad.
struct Program // NOLINT(bugprone-exception-escape): moving a cl::Program releases the old one, which can throw
{
    cl::Program handle;
    cl::Program fromText; ///< What the driver made of the source, if `handle` holds the analyzer's module instead.
    std::string error;    ///< The OpenCL error, explained; empty on success.
    std::string log;
    std::vector<KernelInfo> kernels;
    std::string mendedSource; ///< The text that the driver got, if a fault of its compiler had to be worked around.

    std::map<std::string, std::string> driversNames; ///< The driver's name for each of the names in `kernels`.

    cl::Kernel createKernel(const std::string &name) const;
    static Program build(const Device &device, const std::string &source, const std::string &options,
                         const Precompiled &precompiled = {});
    /// This and describeKernel() need a build with `-cl-kernel-arg-info`.
    static Program adopt(const Device &device, const cl::Program &built);
};

KernelInfo describeKernel(const Device &device, const cl::Kernel &kernel);
/// Fills in everything but the kernel's name and arguments.
void addLimits(const Device &device, const cl::Kernel &kernel, KernelInfo &info);

/// Makes the driver load its compiler and its library of built-in functions.
void warmUpCompiler(const Device &device);

} // namespace kernelpad
