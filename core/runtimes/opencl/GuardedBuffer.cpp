#include "core/runtimes/opencl/GuardedBuffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace kernelpad {
namespace {

/// On each side of a buffer. It costs address space, not memory.
constexpr std::size_t forbiddenBytes = std::size_t{256} * 1024 * 1024;
constexpr std::size_t deviceZoneBytes = 4096;

std::size_t roundUp(std::size_t size, std::size_t step)
{
    return (size + step - 1) / step * step;
}

} // namespace

GuardedBuffer::GuardedBuffer(const Device &device, const LaunchArgument &argument, std::size_t salt)
    : m_device(device)
    , m_name(argument.name)
    , m_size(argument.bytes->size())
    , m_elementSize(argument.elementSize)
    , m_salt(salt)
{
    // A `long16` needs 128 bytes, whatever the device says.
    const std::size_t alignment =
        std::max<std::size_t>(128, device.handle().getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8);
    const DeviceInfo &info = device.info();
    if (info.type == DeviceType::Cpu)
        placeInHostMemory(alignment);
    else if (info.type != DeviceType::Simulator)
        placeInDeviceMemory(alignment, argument.memory == MemoryMode::Shared ? CL_MEM_ALLOC_HOST_PTR : 0);
    else // The simulator checks every access itself, and zones would hide faults from it.
        m_buffer = cl::Buffer(device.context(), CL_MEM_READ_WRITE, m_size);
}

void GuardedBuffer::placeInHostMemory(std::size_t alignment)
{
    // The end is as near to the forbidden pages as the alignment allows.
    const std::size_t aligned = roundUp(m_size, alignment);
    const std::size_t usable = roundUp(aligned, ::sysconf(_SC_PAGESIZE));
    m_backZone = aligned - m_size;
    m_frontZone = usable - aligned;
    m_region = Mapping(usable + 2 * forbiddenBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE);
    std::byte *start = m_region.data() + forbiddenBytes;
    if (::mprotect(start, usable, PROT_READ | PROT_WRITE) != 0)
        fail(Status::Refused, "cannot allocate {} for '{}': {}", formatBytes(double(m_size)), m_name, systemError());
    ::madvise(start, usable, MADV_HUGEPAGE);
    m_hostData = start + m_frontZone;

    std::memset(m_hostData, 0, m_size); // Keeps page faults out of the first upload's time.
    renewGuards();
    m_buffer = cl::Buffer(m_device.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, m_size, m_hostData);
}

void GuardedBuffer::placeInDeviceMemory(std::size_t alignment, cl_mem_flags flags)
{
    // Near the device's limit the zones are as wide as there is room for, the one behind first.
    const std::size_t room =
        m_device.info().maxAllocation - std::min<std::size_t>(m_size, m_device.info().maxAllocation);
    const std::size_t wanted = roundUp(deviceZoneBytes, alignment);
    m_backZone = std::min(wanted, room);
    m_frontZone = std::min(wanted, (room - m_backZone) / alignment * alignment);
    m_parent = cl::Buffer(m_device.context(), CL_MEM_READ_WRITE | flags, m_frontZone + m_size + m_backZone);
    renewGuards();
    const cl_buffer_region region{m_frontZone, m_size};
    m_buffer = m_parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

void GuardedBuffer::renewGuards() const
{
    for (const auto &[offset, size] : {std::pair{std::size_t{0}, m_frontZone}, {m_frontZone + m_size, m_backZone}}) {
        if (m_hostData)
            std::ranges::copy(canary(size), m_hostData - m_frontZone + offset);
        else if (size > 0)
            m_device.queue().enqueueWriteBuffer(m_parent, CL_TRUE, offset, size, canary(size).data());
    }
}

std::vector<std::byte> GuardedBuffer::canary(std::size_t size) const
{
    // As floats these are of ordinary size, so adding to one changes it.
    std::vector<std::byte> bytes(size);
    for (std::size_t at = 0; at < size; ++at)
        bytes[at] = static_cast<std::byte>(at % 4 == 3 ? 0xC1 + m_salt % 2 : 0x83 + (at * 37 + m_salt * 11) % 113);
    return bytes;
}

std::vector<std::byte> GuardedBuffer::readZone(std::ptrdiff_t offset, std::size_t size) const
{
    std::vector<std::byte> bytes(size);
    if (m_hostData)
        std::copy_n(m_hostData + offset, size, bytes.data());
    else if (size > 0)
        m_device.queue().enqueueReadBuffer(m_parent, CL_TRUE, m_frontZone + offset, size, bytes.data());
    return bytes;
}

std::optional<Outcome> GuardedBuffer::findDamage() const
{
    const auto end = static_cast<std::ptrdiff_t>(m_size);
    const std::vector<std::byte> back = readZone(end, m_backZone);
    const std::vector<std::byte> intactBack = canary(m_backZone);
    if (back != intactBack)
        return describe(end + (std::ranges::mismatch(back, intactBack).in1 - back.begin()), i18n("wrote"));

    const std::vector<std::byte> front = readZone(-static_cast<std::ptrdiff_t>(m_frontZone), m_frontZone);
    const std::vector<std::byte> intactFront = canary(m_frontZone);
    if (front != intactFront)
        return describe(front.rbegin() - std::mismatch(front.rbegin(), front.rend(), intactFront.rbegin()).first - 1,
                        i18n("wrote"));
    return {};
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

Outcome GuardedBuffer::describe(std::ptrdiff_t offset, std::string_view verb) const
{
    const auto size = static_cast<std::ptrdiff_t>(m_elementSize);
    const std::string place =
        offset < 0
            ? i18n("{}[{}] is before its first element", m_name, (offset - size + 1) / size)
            : i18n("{}[{}] is past its {}", m_name, offset / size, formatCount(m_size / m_elementSize, "element"));
    const std::string guess = offset < 0
                                  ? i18n(". Look for an index that becomes negative")
                                  : i18n(". Add a bounds check, or make the buffer larger or the launch smaller");
    return {.status = Status::Crashed,
            .message = i18n("the kernel {} outside a buffer: {}{}", verb, place, guess),
            .kind = FailureKind::OutsideBuffer,
            .argument = m_name,
            .guess = guess};
}

} // namespace kernelpad
