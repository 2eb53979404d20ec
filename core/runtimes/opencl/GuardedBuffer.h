#pragma once

#include "core/runtimes/execution/GuardZones.h"
#include "core/runtimes/opencl/Device.h"

namespace kernelpad {

/// An OpenCL buffer between its guard zones. On a CPU device, address space that cannot be touched lies beyond those,
/// so that a wilder access faults at once instead of damaging the driver.
class GuardedBuffer final : public GuardZones
{
public:
    GuardedBuffer(const Device &device, const LaunchArgument &argument, std::size_t salt);

    const cl::Buffer &handle() const { return m_buffer; }
    std::byte *inPlace() const { return m_isInPlace ? m_hostData : nullptr; }
    std::optional<Outcome> explainFault(const void *address, std::string_view verb) const override;

private:
    void placeInHostMemory(std::size_t alignment, const std::string &name);
    void placeInSharedMemory(const Descriptor &memory, const std::string &name);
    void placeInDeviceMemory(std::size_t alignment, cl_mem_flags flags);
    void readAt(std::ptrdiff_t offset, std::span<std::byte> to) const override;
    void writeAt(std::ptrdiff_t offset, std::span<const std::byte> from) const override;

    const Device &m_device;
    Mapping m_region; ///< Declared before the handles, which use it until they are released.
    std::byte *m_hostData = nullptr;
    bool m_isInPlace = false;
    cl::Buffer m_parent;
    cl::Buffer m_buffer;
};

} // namespace kernelpad
