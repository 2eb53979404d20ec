#pragma once

#include "core/runtimes/opencl/DeviceImage.h"
#include "core/runtimes/opencl/GuardedBuffer.h"

#include <map>
#include <memory>

namespace kernelpad {

/// A buffer or an image on the device, with the input that it starts from.
class DeviceMemory
{
public:
    DeviceMemory(const Device &device, const LaunchArgument &argument, std::size_t salt);
    DeviceMemory(const DeviceMemory &) = delete;
    DeviceMemory &operator=(const DeviceMemory &) = delete;
    ~DeviceMemory();

    const cl::Memory &handle() const { return m_image ? m_image->handle() : m_buffer->handle(); }

    /// Null for an image.
    const GuardedBuffer *buffer() const { return m_buffer.get(); }

    std::size_t size() const { return m_input->size(); }
    MemoryMode mode() const { return m_mode; }

    /// Copies the input into pinned or shared memory, where a program that chose such memory would have its data from
    /// the start. Call this before each upload.
    void stage();
    /// Neither function waits for the device.
    void enqueueUpload(cl::Event &event);
    void enqueueDownload(std::byte *to, cl::Event &event);
    /// The reverse of stage(), once a download is over.
    void collect(std::byte *to);

    void markChanged() { m_isChanged = true; }

    /// Queues a copy of the input if a kernel has changed the contents. With `hasRoom`, a device that has its own
    /// memory keeps a spare copy there, which is a hundred times faster than another upload.
    void restore(bool hasRoom);

    /// The contents of a buffer that differs from its input. It is null otherwise, and for an image.
    BytesPtr readIfChanged() const;

private:
    const Device &m_device;
    BytesPtr m_input;
    MemoryMode m_mode;
    cl::Buffer m_pinned;
    void *m_mapped = nullptr; ///< The host's view of `m_pinned`, or of shared memory while that is mapped.
    std::unique_ptr<GuardedBuffer> m_buffer;
    std::unique_ptr<DeviceImage> m_image;
    cl::Buffer m_pristine;
    bool m_isChanged = true;
};

/// The memory that kept launches hold, by LaunchArgument::identity.
using SharedMemories = std::map<std::string, std::weak_ptr<DeviceMemory>>;

} // namespace kernelpad
