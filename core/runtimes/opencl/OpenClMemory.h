#pragma once

#include "core/runtimes/execution/DeviceQueue.h"
#include "core/runtimes/opencl/DeviceImage.h"
#include "core/runtimes/opencl/GuardedBuffer.h"

namespace kernelpad {

class OpenClMemory final : public DeviceMemory
{
public:
    /// May throw cl::Error.
    OpenClMemory(const Device &device, const LaunchArgument &argument, std::size_t salt);
    OpenClMemory(const OpenClMemory &) = delete;
    OpenClMemory &operator=(const OpenClMemory &) = delete;
    ~OpenClMemory() override;

    const cl::Memory &handle() const { return m_image ? m_image->handle() : m_buffer->handle(); }
    const GuardedBuffer *guards() const override { return m_buffer.get(); }
    std::byte *inPlace() const override { return m_buffer ? m_buffer->inPlace() : nullptr; }

    void stage() override;
    void enqueueDownload(std::byte *to, EventSlot event) override;
    void collect(std::byte *to) override;
    void read(std::size_t offset, std::span<std::byte> to, EventSlot event) const override;
    void write(std::size_t offset, std::span<const std::byte> from, EventSlot event) override;
    bool enqueueFill(std::size_t offset, std::size_t bytes, std::span<const std::byte> pattern,
                     EventSlot event) override;
    void enqueueCopy(const DeviceMemory &from, std::size_t bytes, EventSlot event) override;

private:
    void enqueueInput(EventSlot event) override;
    bool keepSpare() override;
    void enqueueSpare() override;

    const Device &m_device;
    const cl::CommandQueue &m_queue;
    cl::Buffer m_pinned;
    void *m_mapped = nullptr; ///< The host's view of `m_pinned`, or of shared memory while that is mapped.
    std::unique_ptr<GuardedBuffer> m_buffer;
    std::unique_ptr<DeviceImage> m_image;
    cl::Buffer m_spare;
};

} // namespace kernelpad
