#pragma once

#include "core/runtimes/execution/DeviceQueue.h"
#include "core/runtimes/opencl/Program.h"

namespace kernelpad {

class OpenClQueue final : public DeviceQueue
{
public:
    /// Both must outlive the queue. The program may change.
    OpenClQueue(const Device &device, const Program &program)
        : m_device(device)
        , m_program(program)
    {}

    const DeviceInfo &info() const override { return m_device.info(); }
    Clock clock() const override { return m_device.clock(); }
    void finish() const override;
    std::shared_ptr<DeviceMemory> allocate(const LaunchArgument &argument, std::size_t salt) const override;
    std::unique_ptr<DeviceKernel> createKernel(const std::string &name) const override;
    std::unique_ptr<CacheFlusher> createFlusher() const override;
    void checkFaults(std::span<const std::shared_ptr<DeviceMemory>> memories) const override;

private:
    const Device &m_device;
    const Program &m_program;
};

} // namespace kernelpad
