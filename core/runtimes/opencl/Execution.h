#pragma once

#include "core/runtimes/LoadedLaunch.h"
#include "core/runtimes/opencl/CacheFlusher.h"
#include "core/runtimes/opencl/CommandLog.h"
#include "core/runtimes/opencl/DeviceMemory.h"

namespace kernelpad {

/// The OpenCL side of a LoadedLaunch, which describes these functions. They may throw cl::Error.
class Execution
{
public:
    Execution(const Execution &) = delete;
    Execution &operator=(const Execution &) = delete;
    virtual ~Execution() = default;

    void setLaunchHook(LaunchHook hook) { m_hook = std::move(hook); }
    /// Uploads, performs, downloads and waits.
    Sample run();
    /// The timeline of the last run().
    const Timeline &timeline() const { return m_timeline; }
    virtual ScriptLog scriptLog() const { return {}; }
    /// The clock that times perform().
    virtual Clock clock() const { return m_device.clock(); }
    /// Restores the inputs, empties the caches if there is a `flusher`, and then times perform() alone.
    LaunchTime time(const CacheFlusher *flusher);
    /// For a trace: these two wait, and leave the buffers on the device.
    void upload();
    void launch() { perform(nullptr); }

    /// Throws if a run has written just outside a buffer, or the simulator has caught a fault.
    virtual void checkGuards();
    /// The outputs by argument: what the last run downloaded, and any other buffer that it changed, for example by
    /// casting `const` away.
    std::vector<BytesPtr> takeOutputs();
    virtual void learnChanges(const std::vector<BytesPtr> &) {}
    /// Calls no driver, so another thread may use it while a launch is stuck in a fault.
    std::optional<Outcome> explainFault(const void *address, std::string_view verb) const;

protected:
    Execution(const Device &device, Launch launch, SharedMemories &shared);

    /// Runs the kernel or the script, and waits for it. `log` may be null.
    virtual LaunchTime perform(CommandLog *log) = 0;
    /// Names the argument in any error of the driver's.
    void forEachArgument(const std::function<void(cl_uint, const LaunchArgument &)> &work) const;
    const Device &device() const { return m_device; }
    const Launch &request() const { return m_launch; }
    const LaunchHook &launchHook() const { return m_hook; }
    /// The memory of each argument, or null if it has none. If perform() replaces one, the next run puts the original
    /// back.
    std::vector<std::shared_ptr<DeviceMemory>> &memories() { return m_memories; }

private:
    std::uint64_t uploadAll(CommandLog &log);
    std::uint64_t downloadAll(CommandLog &log);
    void allocateOutputs();

    const Device &m_device;
    Launch m_launch;
    LaunchHook m_hook;
    std::vector<std::shared_ptr<DeviceMemory>> m_inputs;
    std::vector<std::shared_ptr<DeviceMemory>> m_memories;
    std::vector<std::shared_ptr<Bytes>> m_outputs;
    std::uint64_t m_bytes = 0;
    Timeline m_timeline;
};

} // namespace kernelpad
