#pragma once

#include "core/model/Launch.h"
#include "core/runtimes/opencl/Device.h"

#include <optional>

namespace kernelpad {

/// A buffer on the device between two canary zones, whose bytes no correct kernel changes. On a CPU device, address
/// space that cannot be touched lies beyond those, so that a wilder access faults at once instead of damaging the
/// driver.
class GuardedBuffer
{
public:
    /// Buffers with different `salt` get different canaries, so that copying one zone to another shows too.
    GuardedBuffer(const Device &device, const LaunchArgument &argument, std::size_t salt);

    const cl::Buffer &handle() const { return m_buffer; }
    /// Says which element outside the buffer was written, if any.
    std::optional<Outcome> findDamage() const;
    void renewGuards() const;
    /// Says which element a faulting address would be, if it is near this buffer.
    std::optional<Outcome> explainFault(const void *address, std::string_view verb) const;

    /// Says which element lies so many bytes from the start.
    Outcome describe(std::ptrdiff_t offset, std::string_view verb) const;

private:
    void placeInHostMemory(std::size_t alignment);
    void placeInDeviceMemory(std::size_t alignment, cl_mem_flags flags);
    std::vector<std::byte> canary(std::size_t size) const;
    std::vector<std::byte> readZone(std::ptrdiff_t offset, std::size_t size) const;

    const Device &m_device;
    std::string m_name;
    std::size_t m_size;
    std::size_t m_elementSize;
    std::size_t m_salt;
    std::size_t m_frontZone = 0;
    std::size_t m_backZone = 0;
    Mapping m_region; ///< Declared before the handles, which use it until they are released.
    std::byte *m_hostData = nullptr;
    cl::Buffer m_parent;
    cl::Buffer m_buffer;
};

} // namespace kernelpad
