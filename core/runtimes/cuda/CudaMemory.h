#pragma once

#include "core/runtimes/cuda/CudaQueue.h"

namespace kernelpad::cuda {

/// Owns memory on the device, or memory of the host's that is locked and that the device can reach.
class Allocation
{
public:
    Allocation(std::size_t bytes, bool isOnHost);
    Allocation(const Allocation &) = delete;
    Allocation &operator=(const Allocation &) = delete;
    ~Allocation();

    Address address() const { return m_host ? addressOf(m_host) : m_device; }
    /// Null for memory on the device.
    std::byte *hostData() const { return static_cast<std::byte *>(m_host); }

private:
    Address m_device = 0;
    void *m_host = nullptr;
};

class CudaMemory final : public DeviceMemory, private GuardZones
{
public:
    CudaMemory(const CudaQueue &queue, const LaunchArgument &argument, std::size_t salt);

    Address address() const { return m_whole.address() + deviceZoneBytes; }
    const GuardZones *guards() const override { return this; }

    void stage() override;
    void enqueueDownload(std::byte *to, EventSlot event) override;
    void collect(std::byte *to) override;
    void read(std::size_t offset, std::span<std::byte> to, EventSlot event) const override;
    void write(std::size_t offset, std::span<const std::byte> from, EventSlot event) override;
    bool enqueueFill(std::size_t offset, std::size_t bytes, std::span<const std::byte> pattern,
                     EventSlot event) override;
    void enqueueCopy(const DeviceMemory &from, std::size_t bytes, EventSlot event) override;

private:
    void enqueueInput(EventSlot event) override;
    bool keepSpare() override;
    void enqueueSpare() override;
    void readAt(std::ptrdiff_t offset, std::span<std::byte> to) const override;
    void writeAt(std::ptrdiff_t offset, std::span<const std::byte> from) const override;
    void copy(Address to, Address from, std::size_t bytes, EventSlot event) const;
    /// Where the host has the contents in pinned or shared memory; otherwise null.
    std::byte *staged() const;

    const CudaQueue &m_queue;
    Allocation m_whole; ///< The buffer with its zones.
    std::optional<Allocation> m_pinned;
    std::optional<Allocation> m_spare;
};

} // namespace kernelpad::cuda
