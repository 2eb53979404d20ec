#include "core/device/DeviceMemory.h"

#include <cstring>

namespace kernelpad {

DeviceMemory::DeviceMemory(const Device &device, const LaunchArgument &argument, std::size_t salt)
    : m_device(device)
    , m_input(argument.bytes)
{
    if (argument.image.shape.empty())
        m_buffer = std::make_unique<GuardedBuffer>(device, argument, salt);
    else
        m_image = std::make_unique<DeviceImage>(device, argument);
}

void DeviceMemory::enqueueUpload(cl::Event &event)
{
    if (m_image)
        m_image->enqueueWrite(m_input->data(), event);
    else
        m_device.queue().enqueueWriteBuffer(m_buffer->handle(), CL_FALSE, 0, m_input->size(), m_input->data(), nullptr,
                                            &event);
    m_isChanged = false;
}

void DeviceMemory::enqueueDownload(std::byte *to, cl::Event &event) const
{
    if (m_image)
        m_image->enqueueRead(to, event);
    else
        m_device.queue().enqueueReadBuffer(m_buffer->handle(), CL_FALSE, 0, m_input->size(), to, nullptr, &event);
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
    enqueueUpload(event);
    if (m_buffer && hasRoom && m_device.info().type < DeviceType::Cpu && !m_device.info().sharesHostMemory) {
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
