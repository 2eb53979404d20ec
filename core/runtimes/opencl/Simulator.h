#pragma once

#include "core/base/System.h"
#include "core/model/Tracer.h"
#include "core/runtimes/opencl/OpenCl.h"

// What Oclgrind needs beyond OpenCL. It takes its settings from the environment when a context is made.
namespace kernelpad {

class Device;

/// Replaces the built-in functions that Oclgrind computes wrongly. Throws if the plugin that has them is missing.
void mendSimulator();
/// Loads the tracer, and has the next context take it. Throws if it is missing.
Tracer &loadTracer();
/// Call this after that context is made, and before its first build. Throws unless the context has the tracer.
void beginTracing(const Tracer &tracer);
/// The build options that keep lines and variables as the source has them.
std::string optionsForTracing(const std::string &options);
/// Throws, with the cause, if the kernel uses something that the simulator lacks. Oclgrind 21.10 would crash on such a
/// kernel if it were asked for all of a program's kernels at once.
cl::Kernel createSimulatedKernel(const cl::Program &program, const std::string &name);

/// Collects the faults that the next context reports. The simulator's OpenCL calls succeed whatever a kernel does, so
/// this is the only way to learn of them.
class SimulatorLog
{
public:
    struct Fault
    {
        std::string message;
        std::optional<std::uint64_t> address; ///< The address in global memory, for an access outside a buffer.
        std::string_view verb;
    };

    SimulatorLog();

    /// Throws if the simulator could not run the kernel.
    std::optional<Fault> firstFault() const;
    /// How far an address is from the start of a buffer, if that is the nearest one.
    static std::optional<std::ptrdiff_t> offsetIn(const Device &device, const cl::Buffer &buffer,
                                                  std::uint64_t address);

private:
    Descriptor m_file;
};

} // namespace kernelpad
