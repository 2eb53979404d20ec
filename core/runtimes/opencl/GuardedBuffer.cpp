#include "core/runtimes/opencl/GuardedBuffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace kernelpad {
namespace {

/// On each side of a buffer. It costs address space, not memory.
constexpr std::size_t forbiddenBytes = std::size_t{256} * 1024 * 1024;

std::size_t roundUp(std::size_t size, std::size_t step)
{
    return (size + step - 1) / step * step;
}

} // namespace

GuardedBuffer::GuardedBuffer(const Device &device, const LaunchArgument &argument, std::size_t salt)
    : GuardZones(argument, salt)
    , m_device(device)
{
    // A `long16` needs 128 bytes, whatever the device says.
    const std::size_t alignment =
        std::max<std::size_t>(128, device.handle().getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8);
    const DeviceInfo &info = device.info();
    if (info.type == DeviceType::Cpu && argument.mayRunInPlace && argument.memory == MemoryMode::Device
        && argument.bytes->descriptor())
        placeInSharedMemory(argument.bytes->descriptor(), argument.name);
    else if (info.type == DeviceType::Cpu)
        placeInHostMemory(alignment, argument.name);
    else if (info.type != DeviceType::Simulator)
        placeInDeviceMemory(alignment, argument.memory == MemoryMode::Shared ? CL_MEM_ALLOC_HOST_PTR : 0);
    else // The simulator checks every access itself, and zones would hide faults from it.
        m_buffer = cl::Buffer(device.context(), CL_MEM_READ_WRITE, bufferBytes());
}

void GuardedBuffer::placeInHostMemory(std::size_t alignment, const std::string &name)
{
    // The end is as near to the forbidden pages as the alignment allows.
    const std::size_t aligned = roundUp(bufferBytes(), alignment);
    const std::size_t usable = roundUp(aligned, ::sysconf(_SC_PAGESIZE));
    setWidths(usable - aligned, aligned - bufferBytes());
    m_region = Mapping(usable + 2 * forbiddenBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE);
    std::byte *start = m_region.data() + forbiddenBytes;
    if (::mprotect(start, usable, PROT_READ | PROT_WRITE) != 0)
        fail(Status::Refused, "cannot allocate {} for '{}': {}", formatBytes(double(bufferBytes())), name,
             systemError());
    ::madvise(start, usable, MADV_HUGEPAGE);
    m_hostData = start + frontBytes();

    std::memset(m_hostData, 0, bufferBytes()); // Keeps page faults out of the first upload's time.
    renew();
    m_buffer = cl::Buffer(m_device.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bufferBytes(), m_hostData);
}

void GuardedBuffer::placeInSharedMemory(const Descriptor &memory, const std::string &name)
{
    const std::size_t usable = roundUp(bufferBytes(), ::sysconf(_SC_PAGESIZE));
    setWidths(0, usable - bufferBytes());
    m_region = Mapping(usable + 2 * forbiddenBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE);
    m_hostData = m_region.data() + forbiddenBytes;
    if (::mmap(m_hostData, usable, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED | MAP_POPULATE, memory.get(), 0)
        == MAP_FAILED)
        fail(Status::Refused, "cannot allocate {} for '{}': {}", formatBytes(double(bufferBytes())), name,
             systemError());
    m_isInPlace = true;
    renew();
    m_buffer = cl::Buffer(m_device.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bufferBytes(), m_hostData);
}

void GuardedBuffer::placeInDeviceMemory(std::size_t alignment, cl_mem_flags flags)
{
    // Near the device's limit the zones are as wide as there is room for, the one behind first.
    const std::size_t room =
        m_device.info().maxAllocation - std::min<std::size_t>(bufferBytes(), m_device.info().maxAllocation);
    const std::size_t wanted = roundUp(deviceZoneBytes, alignment);
    const std::size_t back = std::min(wanted, room);
    setWidths(std::min(wanted, (room - back) / alignment * alignment), back);
    m_parent = cl::Buffer(m_device.context(), CL_MEM_READ_WRITE | flags, frontBytes() + bufferBytes() + back);
    renew();
    const cl_buffer_region region{frontBytes(), bufferBytes()};
    m_buffer = m_parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

void GuardedBuffer::writeAt(std::ptrdiff_t offset, std::span<const std::byte> from) const
{
    if (m_hostData)
        std::ranges::copy(from, m_hostData + offset);
    else
        translatingErrors([&] {
            m_device.queue().enqueueWriteBuffer(m_parent, CL_TRUE, frontBytes() + offset, from.size(), from.data());
        });
}

void GuardedBuffer::readAt(std::ptrdiff_t offset, std::span<std::byte> to) const
{
    if (m_hostData)
        std::copy_n(m_hostData + offset, to.size(), to.data());
    else
        translatingErrors([&] {
            m_device.queue().enqueueReadBuffer(m_parent, CL_TRUE, frontBytes() + offset, to.size(), to.data());
        });
}

std::optional<Outcome> GuardedBuffer::explainFault(const void *address, std::string_view verb) const
{
    const auto at = reinterpret_cast<std::uintptr_t>(address);
    if (at - reinterpret_cast<std::uintptr_t>(m_region.data()) >= m_region.size())
        return {};
    // A damaged canary is nearer to where the kernel first went astray.
    const auto damage = findDamage();
    return damage ? damage
                  : describe(static_cast<std::ptrdiff_t>(at - reinterpret_cast<std::uintptr_t>(m_hostData)), verb);
}

} // namespace kernelpad
