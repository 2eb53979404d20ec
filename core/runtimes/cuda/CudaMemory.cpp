#include "core/runtimes/cuda/CudaMemory.h"

#include "core/model/Scalar.h"

#include <cstring>

namespace kernelpad::cuda {

Allocation::Allocation(std::size_t bytes, bool isOnHost)
{
    constexpr unsigned mapsToDevice = 2;
    isOnHost ? driver().allocateOnHost(&m_host, bytes, mapsToDevice) : driver().allocate(&m_device, bytes);
}

Allocation::~Allocation()
{
    driver().synchronize.pointer(); // Queued commands may still use it.
    m_host ? driver().freeOnHost.pointer(m_host) : driver().free.pointer(m_device);
}

CudaMemory::CudaMemory(const CudaQueue &queue, const LaunchArgument &argument, std::size_t salt)
    : DeviceMemory(argument.bytes, argument.memory)
    , GuardZones(argument, salt)
    , m_queue(queue)
    , m_whole(size() + 2 * deviceZoneBytes, mode() == MemoryMode::Shared)
{
    if (mode() == MemoryMode::Pinned)
        m_pinned.emplace(size(), true);
    setWidths(deviceZoneBytes, deviceZoneBytes);
    renew();
}

std::byte *CudaMemory::staged() const
{
    return m_pinned ? m_pinned->hostData() : m_whole.hostData() ? m_whole.hostData() + deviceZoneBytes : nullptr;
}

void CudaMemory::copy(Address to, Address from, std::size_t bytes, EventSlot event) const
{
    m_queue.enqueueTimed(event, [&] {
        if (to != from) // Shared memory is where it is needed already.
            driver().copy(to, from, bytes, nullptr);
    });
}

void CudaMemory::stage()
{
    if (staged())
        std::memcpy(staged(), input().data(), size());
}

void CudaMemory::collect(std::byte *to)
{
    if (staged())
        std::memcpy(to, staged(), size());
}

void CudaMemory::enqueueInput(EventSlot event)
{
    copy(address(), addressOf(staged() ? staged() : input().data()), size(), event);
}

void CudaMemory::enqueueDownload(std::byte *to, EventSlot event)
{
    copy(addressOf(staged() ? staged() : to), address(), size(), event);
}

void CudaMemory::read(std::size_t offset, std::span<std::byte> to, EventSlot event) const
{
    copy(addressOf(to.data()), address() + offset, to.size(), event);
    m_queue.finish();
}

void CudaMemory::write(std::size_t offset, std::span<const std::byte> from, EventSlot event)
{
    copy(address() + offset, addressOf(from.data()), from.size(), event);
    m_queue.finish();
}

void CudaMemory::readAt(std::ptrdiff_t offset, std::span<std::byte> to) const
{
    read(static_cast<std::size_t>(offset), to, nullptr);
}

void CudaMemory::writeAt(std::ptrdiff_t offset, std::span<const std::byte> from) const
{
    copy(address() + offset, addressOf(from.data()), from.size(), nullptr);
    m_queue.finish();
}

bool CudaMemory::enqueueFill(std::size_t offset, std::size_t bytes, std::span<const std::byte> pattern, EventSlot event)
{
    if (pattern.size() > 4 || pattern.size() == 3)
        return false;
    m_queue.enqueueTimed(event, [&] {
        const Address first = address() + offset;
        pattern.size() == 4   ? driver().fill32(first, loadAs<std::uint32_t>(pattern.data()), bytes / 4, nullptr)
        : pattern.size() == 2 ? driver().fill16(first, loadAs<std::uint16_t>(pattern.data()), bytes / 2, nullptr)
                              : driver().fill8(first, loadAs<std::uint8_t>(pattern.data()), bytes, nullptr);
    });
    return true;
}

void CudaMemory::enqueueCopy(const DeviceMemory &from, std::size_t bytes, EventSlot event)
{
    copy(address(), static_cast<const CudaMemory &>(from).address(), bytes, event);
}

bool CudaMemory::keepSpare()
{
    copy(m_spare.emplace(size(), false).address(), address(), size(), nullptr);
    return true;
}

void CudaMemory::enqueueSpare()
{
    if (m_spare)
        copy(address(), m_spare->address(), size(), nullptr);
}

} // namespace kernelpad::cuda
