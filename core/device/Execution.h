#pragma once

#include "core/data/Timeline.h"
#include "core/device/CacheFlusher.h"
#include "core/device/DeviceMemory.h"
#include "core/device/Program.h"

#include <functional>

namespace kernelpad {

/// A launch whose buffers are on the device, and which can run any number of times from the same inputs.
class Execution
{
public:
    Execution(const Device &device, const Program &program, Launch launch, SharedMemories &shared);

    /// Uploads, launches, downloads and waits.
    Sample run();

    /// Of the last run().
    const Timeline &timeline() const { return m_timeline; }

    /// Restores the inputs, empties the caches if there is a `flusher`, and then times the launch alone.
    LaunchTime time(const CacheFlusher *flusher);

    /// For a trace: these two wait, and leave the buffers on the device.
    void upload();
    void launch();
    /// Throws if a run has written just outside a buffer, or the simulator has caught a fault.
    void checkGuards() const;

    /// By argument: what the last run downloaded, and any other buffer that it changed, as by casting `const` away.
    std::vector<BytesPtr> takeOutputs();

    /// Until it is told a run's outputs, time() takes every buffer to be changed by the kernel.
    void learnChanges(const std::vector<BytesPtr> &outputs);

    /// Calls no driver, so another thread may use it while a launch is stuck in a fault.
    std::optional<std::string> explainFault(const void *address, std::string_view verb) const;

private:
    /// Waits for what `enqueue` queues, and adds its times, still on the clock's own scale.
    Command timed(Command command, const std::function<void(cl::Event &)> &enqueue) const;
    void setArgument(cl_uint index);
    void enqueueKernel(cl::Event &event);

    const Device &m_device;
    Launch m_launch;
    std::vector<std::shared_ptr<DeviceMemory>> m_memories; ///< By argument; null for what has none.
    std::vector<bool> m_changes;
    std::vector<cl::Sampler> m_samplers;
    std::vector<std::shared_ptr<Bytes>> m_outputs;
    std::uint64_t m_bytes = 0;
    Timeline m_timeline;
    cl::Kernel m_kernel;
};

} // namespace kernelpad
