#pragma once

#include "core/device/DeviceImage.h"
#include "core/device/GuardedBuffer.h"

#include <map>
#include <memory>

namespace kernelpad {

/// A buffer or an image on the device, with the input that it starts from.
class DeviceMemory
{
public:
    DeviceMemory(const Device &device, const LaunchArgument &argument, std::size_t salt);

    const cl::Memory &handle() const { return m_image ? m_image->handle() : m_buffer->handle(); }

    /// Null for an image.
    const GuardedBuffer *buffer() const { return m_buffer.get(); }

    /// Neither waits.
    void enqueueUpload(cl::Event &event);
    void enqueueDownload(std::byte *to, cl::Event &event) const;

    void markChanged() { m_isChanged = true; }

    /// Queues the way back to the input, if a kernel has changed it. With `hasRoom`, a device that has its own memory
    /// keeps a copy there, which is a hundred times faster than another upload.
    void restore(bool hasRoom);

    /// The contents, unless they are the input or those of an image.
    BytesPtr readIfChanged() const;

private:
    const Device &m_device;
    BytesPtr m_input;
    std::unique_ptr<GuardedBuffer> m_buffer;
    std::unique_ptr<DeviceImage> m_image;
    cl::Buffer m_pristine;
    bool m_isChanged = true;
};

/// The memory that kept launches hold, by LaunchArgument::identity.
using SharedMemories = std::map<std::string, std::weak_ptr<DeviceMemory>>;

} // namespace kernelpad
