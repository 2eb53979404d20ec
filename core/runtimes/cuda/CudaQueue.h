#pragma once

#include "core/runtimes/cuda/CudaDriver.h"
#include "core/runtimes/cuda/Nvrtc.h"
#include "core/runtimes/execution/DeviceQueue.h"

#include <functional>
#include <optional>

namespace kernelpad::cuda {

/// A binary that is loaded onto the device.
struct Module
{
    explicit Module(NvrtcOutput built);
    Module(const Module &) = delete;
    Module &operator=(const Module &) = delete;
    ~Module();

    /// `name` is one of those that NVRTC was asked for.
    Handle function(const std::string &name) const;

    NvrtcOutput output;
    Handle handle = nullptr;
    std::vector<KernelInfo> kernels;
    bool mayWaitForGrid = false;
};

/// The default stream of a device's primary context.
class CudaQueue final : public DeviceQueue
{
public:
    CudaQueue(DeviceInfo info, int ordinal);

    /// 90 for an H100.
    int architecture() const;
    int ordinal() const { return m_ordinal; }
    const std::shared_ptr<const Module> &module() const { return m_module; }
    void setModule(std::shared_ptr<const Module> module) { m_module = std::move(module); }
    /// Calls `enqueue` between two events if the slot wants them.
    void enqueueTimed(EventSlot slot, const std::function<void()> &enqueue) const;
    /// An idle GPU records an event at once, and then waits for the host to launch the kernel. That wait would count as
    /// the kernel's time, so this gives the GPU something to do until both are queued.
    void keepBusyIfIdle() const;

    const DeviceInfo &info() const override { return m_info; }
    Clock clock() const override { return Clock::Device; }
    void finish() const override;
    std::shared_ptr<DeviceMemory> allocate(const LaunchArgument &argument, std::size_t salt) const override;
    std::unique_ptr<DeviceKernel> createKernel(const std::string &name) const override;
    std::unique_ptr<CacheFlusher> createFlusher() const override;

private:
    class Event;

    DeviceInfo m_info;
    int m_ordinal;
    std::shared_ptr<const Module> m_module;
    mutable std::optional<Module> m_delay;
    /// CUDA tells only the time between two events. So the first since the queue was idle is matched with the host's
    /// clock.
    mutable std::shared_ptr<void> m_origin;
    mutable std::uint64_t m_originTime = 0;
};

} // namespace kernelpad::cuda
