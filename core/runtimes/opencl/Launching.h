#pragma once

#include "core/model/KernelInfo.h"
#include "core/model/Launch.h"
#include "core/model/Range.h"
#include "core/runtimes/opencl/Device.h"

#include <functional>

// What every way of calling a kernel shares: a project's launch, a script's and the library's.
namespace kernelpad {

/// Does not wait. `event` may be null.
void enqueueRange(const Device &device, const cl::CommandQueue &queue, const cl::Kernel &kernel, const Range &range,
                  cl::Event *event);

/// Throws, with the signature, unless the kernel takes so many.
void checkArgumentCount(const KernelInfo &kernel, std::size_t count);
/// "argument 2 of saxpy, global const float* x"
std::string describeArgument(const KernelInfo &kernel, std::size_t index);
/// Throws, as in "argument 2 of saxpy, global const float* x, cannot take a number".
[[noreturn]] void refuseArgument(const KernelInfo &kernel, std::size_t index, std::string_view given);
/// Whether a pointer to the one may be given a buffer of the other. Vectors and their scalars may stand for each other.
bool canPointTo(const ElementType &wanted, const ElementType &given);

/// Takes over the queueing of each launch of a run. It is given the launch as if that stood alone, the script's line if
/// there is one, and a function that runs it over a range and waits.
using LaunchHook = std::function<void(Launch, int line, const std::function<void(const Range &)> &run)>;

} // namespace kernelpad
