#include "core/runtimes/opencl/OpenClMemory.h"

#include "core/runtimes/opencl/OpenClEvent.h"

#include <bit>
#include <cstring>

namespace kernelpad {

OpenClMemory::OpenClMemory(const Device &device, const LaunchArgument &argument, std::size_t salt)
    : DeviceMemory(argument.bytes, argument.image.shape.empty() ? argument.memory : MemoryMode::Device)
    , m_device(device)
    , m_queue(device.queue())
{
    if (argument.image.shape.empty())
        m_buffer = std::make_unique<GuardedBuffer>(device, argument, salt);
    else
        m_image = std::make_unique<DeviceImage>(device, argument);
    if (mode() == MemoryMode::Pinned) {
        m_pinned = cl::Buffer(device.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size());
        m_mapped = m_queue.enqueueMapBuffer(m_pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size());
    }
}

OpenClMemory::~OpenClMemory()
{
    if (m_mapped)
        ::clEnqueueUnmapMemObject(m_queue(), m_pinned() ? m_pinned() : handle()(), m_mapped, 0, nullptr, nullptr);
    ::clFinish(m_queue()); // Queued commands may still use host memory that goes with this.
}

void OpenClMemory::stage()
{
    if (mode() == MemoryMode::Shared)
        m_mapped = translatingErrors([&] {
            return m_queue.enqueueMapBuffer(m_buffer->handle(), CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, size());
        });
    if (m_mapped)
        std::memcpy(m_mapped, input().data(), size());
}

void OpenClMemory::collect(std::byte *to)
{
    if (m_mapped)
        std::memcpy(to, m_mapped, size());
    if (mode() == MemoryMode::Shared)
        translatingErrors([&] { m_queue.enqueueUnmapMemObject(m_buffer->handle(), std::exchange(m_mapped, nullptr)); });
}

void OpenClMemory::enqueueInput(EventSlot event)
{
    enqueueWith(m_device, event, [&](cl::Event *queued) {
        if (m_image)
            m_image->enqueueWrite(input().data(), queued);
        else if (mode() == MemoryMode::Shared)
            m_queue.enqueueUnmapMemObject(m_buffer->handle(), std::exchange(m_mapped, nullptr), nullptr, queued);
        else if (inPlace())
            m_queue.enqueueWriteBuffer(m_buffer->handle(), CL_FALSE, 0, size(), inPlace(), nullptr, queued);
        else
            m_queue.enqueueWriteBuffer(m_buffer->handle(), CL_FALSE, 0, size(), m_mapped ? m_mapped : input().data(),
                                       nullptr, queued);
    });
}

void OpenClMemory::enqueueDownload(std::byte *to, EventSlot event)
{
    enqueueWith(m_device, event, [&](cl::Event *queued) {
        if (m_image)
            m_image->enqueueRead(to, queued);
        else if (mode() == MemoryMode::Shared)
            m_mapped = m_queue.enqueueMapBuffer(m_buffer->handle(), CL_FALSE, CL_MAP_READ, 0, size(), nullptr, queued);
        else
            m_queue.enqueueReadBuffer(m_buffer->handle(), CL_FALSE, 0, size(), m_mapped ? m_mapped : to, nullptr,
                                      queued);
    });
}

void OpenClMemory::read(std::size_t offset, std::span<std::byte> to, EventSlot event) const
{
    enqueueWith(m_device, event, [&](cl::Event *queued) {
        m_queue.enqueueReadBuffer(m_buffer->handle(), CL_TRUE, offset, to.size(), to.data(), nullptr, queued);
    });
}

void OpenClMemory::write(std::size_t offset, std::span<const std::byte> from, EventSlot event)
{
    enqueueWith(m_device, event, [&](cl::Event *queued) {
        m_queue.enqueueWriteBuffer(m_buffer->handle(), CL_TRUE, offset, from.size(), from.data(), nullptr, queued);
    });
}

bool OpenClMemory::enqueueFill(std::size_t offset, std::size_t bytes, std::span<const std::byte> pattern,
                               EventSlot event)
{
    constexpr std::size_t longestPattern = 128;
    if (!std::has_single_bit(pattern.size()) || pattern.size() > longestPattern)
        return false;
    enqueueWith(m_device, event, [&](cl::Event *queued) {
        cl_event made = nullptr;
        if (const cl_int status = ::clEnqueueFillBuffer(m_queue(), handle()(), pattern.data(), pattern.size(), offset,
                                                        bytes, 0, nullptr, queued ? &made : nullptr);
            status != CL_SUCCESS)
            throw cl::Error(status, "clEnqueueFillBuffer");
        if (queued)
            *queued = cl::Event(made);
    });
    return true;
}

void OpenClMemory::enqueueCopy(const DeviceMemory &from, std::size_t bytes, EventSlot event)
{
    enqueueWith(m_device, event, [&](cl::Event *queued) {
        m_queue.enqueueCopyBuffer(static_cast<const OpenClMemory &>(from).m_buffer->handle(), m_buffer->handle(), 0, 0,
                                  bytes, nullptr, queued);
    });
}

bool OpenClMemory::keepSpare()
{
    if (m_device.info().type >= DeviceType::Cpu || m_device.info().sharesHostMemory)
        return false;
    translatingErrors([&] {
        m_spare = cl::Buffer(m_device.context(), CL_MEM_READ_WRITE, size());
        m_queue.enqueueCopyBuffer(m_buffer->handle(), m_spare, 0, 0, size());
    });
    return true;
}

void OpenClMemory::enqueueSpare()
{
    translatingErrors([&] { m_queue.enqueueCopyBuffer(m_spare, m_buffer->handle(), 0, 0, size()); });
}

} // namespace kernelpad
