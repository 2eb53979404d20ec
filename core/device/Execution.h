#pragma once

#include "core/device/DeviceImage.h"
#include "core/device/GuardedBuffer.h"
#include "core/device/Program.h"

namespace kernelpad {

/// A launch whose buffers are on the device, and which can run any number of times from the same inputs.
class Execution
{
public:
    Execution(const Device &device, const Program &program, Launch launch);

    /// Uploads, launches, downloads and waits.
    Sample run();
    /// Throws if a run has written just outside a buffer.
    void checkGuards() const;
    /// By argument: what the last run downloaded, and any other buffer that it changed, as by casting `const` away.
    std::vector<BytesPtr> takeOutputs();
    /// Calls no driver, so another thread may use it while run() is stuck in a fault.
    std::optional<std::string> explainFault(const void *address, std::string_view verb) const;

private:
    using Events = std::vector<cl::Event>;

    /// Waits for the commands that `enqueue` queues, and returns the nanoseconds that they took.
    std::uint64_t timed(const std::function<void(Events &)> &enqueue) const;
    void setArgument(cl_uint index);
    void enqueueKernel(cl::Event &event) const;
    BytesPtr readIfChanged(std::size_t argument) const;

    const Device &m_device;
    Launch m_launch;
    std::vector<std::unique_ptr<GuardedBuffer>> m_buffers; ///< By argument; null for what is no buffer.
    std::vector<std::unique_ptr<DeviceImage>> m_images;
    std::vector<cl::Sampler> m_samplers;
    std::vector<std::shared_ptr<Bytes>> m_outputs;
    cl::Kernel m_kernel;
};

} // namespace kernelpad
