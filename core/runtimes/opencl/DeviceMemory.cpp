#include "core/runtimes/opencl/DeviceMemory.h"

#include <cstring>

namespace kernelpad {

DeviceMemory::DeviceMemory(const Device &device, const LaunchArgument &argument, std::size_t salt)
    : m_device(device)
    , m_input(argument.bytes)
    , m_mode(argument.image.shape.empty() ? argument.memory : MemoryMode::Device)
{
    if (argument.image.shape.empty())
        m_buffer = std::make_unique<GuardedBuffer>(device, argument, salt);
    else
        m_image = std::make_unique<DeviceImage>(device, argument);
    if (m_mode == MemoryMode::Pinned) {
        m_pinned = cl::Buffer(device.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size());
        m_mapped = device.queue().enqueueMapBuffer(m_pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size());
    }
}

DeviceMemory::~DeviceMemory()
{
    if (m_mapped)
        ::clEnqueueUnmapMemObject(m_device.queue()(), m_pinned() ? m_pinned() : handle()(), m_mapped, 0, nullptr,
                                  nullptr);
    ::clFinish(m_device.queue()()); // Queued commands may still use host memory that goes with this.
}

void DeviceMemory::stage()
{
    if (m_mode == MemoryMode::Shared)
        m_mapped =
            m_device.queue().enqueueMapBuffer(m_buffer->handle(), CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, size());
    if (m_mapped)
        std::memcpy(m_mapped, m_input->data(), size());
}

void DeviceMemory::collect(std::byte *to)
{
    if (m_mapped)
        std::memcpy(to, m_mapped, size());
    if (m_mode == MemoryMode::Shared)
        m_device.queue().enqueueUnmapMemObject(m_buffer->handle(), std::exchange(m_mapped, nullptr));
}

void DeviceMemory::enqueueUpload(cl::Event &event)
{
    if (m_image)
        m_image->enqueueWrite(m_input->data(), event);
    else if (m_mode == MemoryMode::Shared)
        m_device.queue().enqueueUnmapMemObject(m_buffer->handle(), std::exchange(m_mapped, nullptr), nullptr, &event);
    else
        m_device.queue().enqueueWriteBuffer(m_buffer->handle(), CL_FALSE, 0, size(),
                                            m_mapped ? m_mapped : m_input->data(), nullptr, &event);
    m_isChanged = false;
}

void DeviceMemory::enqueueDownload(std::byte *to, cl::Event &event)
{
    if (m_image)
        m_image->enqueueRead(to, event);
    else if (m_mode == MemoryMode::Shared)
        m_mapped =
            m_device.queue().enqueueMapBuffer(m_buffer->handle(), CL_FALSE, CL_MAP_READ, 0, size(), nullptr, &event);
    else
        m_device.queue().enqueueReadBuffer(m_buffer->handle(), CL_FALSE, 0, size(), m_mapped ? m_mapped : to, nullptr,
                                           &event);
}

void DeviceMemory::restore(bool hasRoom)
{
    if (!std::exchange(m_isChanged, false))
        return;
    const cl::CommandQueue &queue = m_device.queue();
    if (m_pristine()) {
        queue.enqueueCopyBuffer(m_pristine, m_buffer->handle(), 0, 0, m_input->size());
        return;
    }
    cl::Event event;
    stage();
    enqueueUpload(event);
    if (m_buffer && m_mode != MemoryMode::Shared && hasRoom && m_device.info().type < DeviceType::Cpu
        && !m_device.info().sharesHostMemory) {
        m_pristine = cl::Buffer(m_device.context(), CL_MEM_READ_WRITE, m_input->size());
        queue.enqueueCopyBuffer(m_buffer->handle(), m_pristine, 0, 0, m_input->size());
    }
}

BytesPtr DeviceMemory::readIfChanged() const
{
    const auto input = m_input->span();
    std::vector<std::byte> chunk(std::min<std::size_t>(input.size(), 1 << 22));
    for (std::size_t offset = 0; m_buffer && offset < input.size(); offset += chunk.size()) {
        const std::size_t size = std::min(chunk.size(), input.size() - offset);
        m_device.queue().enqueueReadBuffer(m_buffer->handle(), CL_TRUE, offset, size, chunk.data());
        if (std::memcmp(chunk.data(), &input[offset], size) != 0) {
            auto output = std::make_shared<Bytes>(input.size(), Bytes::Start::Shared);
            m_device.queue().enqueueReadBuffer(m_buffer->handle(), CL_TRUE, 0, output->size(), output->data());
            return output;
        }
    }
    return {};
}

} // namespace kernelpad
