#pragma once

#include "core/languages/Expansion.h"
#include "core/runtimes/opencl/Device.h"
#include "core/runtimes/opencl/Program.h"

// This include must come after the core's own settings for OpenCL's headers.
#include <kernelpad/Core.h>

#include <mutex>
#include <span>

namespace kernelpad::compute::detail {

struct DeviceState
{
    explicit DeviceState(const cl::CommandQueue &queue)
        : device(queue)
    {}

    kernelpad::Device device;
    std::mutex mutex;
    /// The shared buffers, by host address. Their memory is mapped except during a call.
    std::map<const void *, cl::Buffer> shared;
};

/// An argument's type, or that of what it points to. A struct has a size and no lanes, and an unknown type has size 0.
struct KernelType : ElementType
{
    std::vector<unsigned char> sample; ///< A value with `sampleNumber` in each field. Empty if that is not known.
};

/// What the typedefs and structs among a program's arguments stand for.
using NamedTypes = std::map<std::string, KernelType>;

/// Empty if the program has no source, or the compiler cannot tell.
NamedTypes findNamedTypes(const kernelpad::Device &device, const cl::Program &program,
                          std::span<const KernelInfo> kernels);
KernelType elementOf(const ArgumentInfo &argument, const NamedTypes &types);

/// Starts the analyzer if the device's own compiler cannot be trusted with the source. If that fails, the log says why.
Precompiled precompile(const kernelpad::Device &device, const ProgramSource &program);

struct ProgramState // NOLINT(bugprone-exception-escape): as for Program
{
    Device device;
    kernelpad::Program program;
    NamedTypes types;
    std::map<std::string, std::shared_ptr<KernelState>> kernels; ///< The kernels requested so far.
};

struct KernelState // NOLINT(bugprone-exception-escape): as for Program
{
    Device device;
    KernelInfo info;
    std::vector<KernelType> elements; ///< The element type of each argument.
    cl::Kernel native;
    std::vector<bool> isWritable; ///< Whether each argument is writable. That is too slow to parse for each call.
    kernelpad::Range range;       ///< The last range that was found legal.
    std::size_t localBytes = 0;
};

/// Runs `work`, and turns OpenCL's and the core's exceptions into the library's own Error.
template<typename Work>
auto guarded(Work &&work)
{
    try {
        return work();
    } catch (const cl::Error &error) {
        throw Error(toError(error).what());
    } catch (const kernelpad::Error &error) {
        throw Error(error.what());
    }
}

} // namespace kernelpad::compute::detail
