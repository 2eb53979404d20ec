#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/Precompiled.h"
#include "core/runtimes/LoadedLaunch.h"
#include "core/runtimes/ScriptQueue.h"

#include <map>
#include <memory>

// What the worker needs from a way of running kernels, such as OpenCL. A runtime's own exceptions stay inside it: these
// functions report a failure by throwing Error.

namespace kernelpad {

class Tracer;

struct CompilerOutput
{
    std::string error; ///< Why the build failed; empty on success.
    std::string log;
    std::vector<KernelInfo> kernels;
    std::string mendedSource; ///< The text that the driver got, if a fault of its compiler had to be worked around.
};

/// What a driver reveals of a compiled kernel. Each part may be empty.
struct MachineCode
{
    std::string text;    ///< PTX.
    std::string library; ///< The bytes of an ELF file.
    std::string log;     ///< The log of a build that reports registers and spills.
    std::string symbol;  ///< What the code and the log call the kernel, if that is not its name.
};

/// An open device, with the program that was last built on it. It must outlive the launches that it loads.
class DeviceSession
{
public:
    virtual ~DeviceSession() = default;

    virtual const DeviceInfo &info() const = 0;
    /// Null unless the device is the traced simulator.
    virtual Tracer *tracer() const = 0;

    /// Makes the driver load its compiler, so that the first build is as quick as later ones.
    virtual void warmUp() = 0;
    /// Replaces the program. Errors in the source are part of the result, and are not thrown.
    virtual CompilerOutput build(const std::string &source, const std::string &options,
                                 const Precompiled &precompiled) = 0;
    /// The values of those macros among `names` that the compiler defines, or nothing if it cannot be asked.
    virtual std::optional<std::map<std::string, std::string>> definedMacros(const std::vector<std::string> &names,
                                                                            const std::string &options) = 0;
    virtual MachineCode machineCode(const std::string &kernel) = 0;

    /// Both allocate the launch's buffers on the device. The launch keeps its kernels if the program is replaced.
    virtual std::unique_ptr<LoadedLaunch> loadKernel(Launch launch) = 0;
    virtual std::unique_ptr<LoadedLaunch> loadScript(Launch launch, ScriptInterpreter interpreter) = 0;
};

/// A driver is named by its library. A process loads only one, so that a broken driver cannot affect the others.
class Runtime
{
public:
    virtual ~Runtime() = default;

    /// The drivers on this machine, found without loading any of them.
    virtual std::vector<std::string> findDrivers() const = 0;
    /// Both functions load the driver.
    virtual std::vector<PlatformInfo> listPlatforms(const std::string &driver) const = 0;
    virtual std::unique_ptr<DeviceSession> open(const DeviceAddress &address) const = 0;
};

/// The drivers of every runtime.
std::vector<std::string> findAllDrivers();
/// Each of these asks the runtime that can load the driver.
std::vector<PlatformInfo> listPlatformsOf(const std::string &driver);
std::unique_ptr<DeviceSession> openDevice(const DeviceAddress &address);

} // namespace kernelpad
