#pragma once

#include "core/runtimes/opencl/Device.h"

namespace kernelpad {

/// Pushes everything out of a device's caches by reading a larger buffer. Writing one would leave them full of lines
/// that the next kernel has to write back.
class CacheFlusher
{
public:
    explicit CacheFlusher(const Device &device);

    /// Does not wait.
    void enqueue() const;

private:
    const Device &m_device;
    std::size_t m_bytes;
    cl::Buffer m_buffer;
    cl::Kernel m_kernel;
};

} // namespace kernelpad
