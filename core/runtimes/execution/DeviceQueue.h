#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/Launch.h"
#include "core/model/Statistics.h"
#include "core/runtimes/execution/GuardZones.h"

#include <memory>
#include <span>

// The few commands that launches and scripts are made of. Each runtime implements them, and everything else in this
// folder is the same for all. They report a failure by throwing Error.
namespace kernelpad {

/// A command that has been queued.
class DeviceEvent
{
public:
    virtual ~DeviceEvent() = default;

    virtual void wait() const = 0;
    /// Call this once the command has ended. It throws if the command has failed, and otherwise fills in the times if
    /// the device's clock is trusted.
    virtual void readTimes(Command &command) const = 0;
};

/// Where a command puts its event. It is null if none is wanted, which is cheaper.
using EventSlot = std::unique_ptr<DeviceEvent> *;

/// A buffer or an image on the device, with the input that it starts from. Only read() and write() wait for the device.
class DeviceMemory
{
public:
    DeviceMemory(BytesPtr input, MemoryMode mode)
        : m_input(std::move(input))
        , m_mode(mode)
    {}
    DeviceMemory(const DeviceMemory &) = delete;
    DeviceMemory &operator=(const DeviceMemory &) = delete;
    virtual ~DeviceMemory() = default;

    std::size_t size() const { return m_input->size(); }
    MemoryMode mode() const { return m_mode; }
    /// Null for an image.
    virtual const GuardZones *guards() const = 0;
    /// The buffer's own address if it is the input's memory, and otherwise null. A transfer there copies nothing.
    virtual std::byte *inPlace() const { return nullptr; }

    /// Copies the input into pinned or shared memory, where a program that chose such memory would have its data from
    /// the start. Call this before each upload.
    virtual void stage() = 0;
    void enqueueUpload(EventSlot event);
    virtual void enqueueDownload(std::byte *to, EventSlot event) = 0;
    /// The reverse of stage(), once a download is over.
    virtual void collect(std::byte *to) = 0;

    /// These four are only for buffers.
    virtual void read(std::size_t offset, std::span<std::byte> to, EventSlot event) const = 0;
    virtual void write(std::size_t offset, std::span<const std::byte> from, EventSlot event) = 0;
    /// Returns false, and does nothing, if the device cannot repeat a pattern of that size.
    virtual bool enqueueFill(std::size_t offset, std::size_t bytes, std::span<const std::byte> pattern,
                             EventSlot event) = 0;
    virtual void enqueueCopy(const DeviceMemory &from, std::size_t bytes, EventSlot event) = 0;

    void markChanged(bool isChanged = true) { m_isChanged = isChanged; }
    /// Queues a copy of the input if a kernel has changed the contents. With `hasRoom`, a device that has its own
    /// memory keeps a spare copy there, which is a hundred times faster than another upload.
    void restore(bool hasRoom);
    /// The contents of a buffer that differs from its input. It is null otherwise, and for an image.
    BytesPtr readIfChanged() const;

protected:
    const Bytes &input() const { return *m_input; }
    virtual void enqueueInput(EventSlot event) = 0;
    /// Queues a copy of the contents into a spare, if that pays on this device. Returns whether it does.
    virtual bool keepSpare() = 0;
    virtual void enqueueSpare() = 0;

private:
    BytesPtr m_input;
    MemoryMode m_mode;
    bool m_isChanged = true;
    bool m_hasSpare = false;
};

struct KernelArgument
{
    Binding binding = Binding::Value;
    std::span<const std::byte> value;
    const DeviceMemory *memory = nullptr;
    std::uint64_t localBytes = 0;
    Sampler sampler;
};

/// It stays valid if its program is replaced.
class DeviceKernel
{
public:
    virtual ~DeviceKernel() = default;

    virtual void setArgument(std::size_t index, const KernelArgument &argument) = 0;
    virtual void enqueue(const Range &range, EventSlot event) = 0;
};

/// Pushes everything out of a device's caches by reading a larger buffer. Writing one would leave them full of lines
/// that the next kernel has to write back.
class CacheFlusher
{
public:
    virtual ~CacheFlusher() = default;

    virtual void enqueue() const = 0;
};

/// A device's one in-order queue, with the program that was last built. It must outlive all that it makes.
class DeviceQueue
{
public:
    virtual ~DeviceQueue() = default;

    virtual const DeviceInfo &info() const = 0;
    /// The device's clock if its timestamps keep pace with the host's, and otherwise the host's.
    virtual Clock clock() const = 0;
    virtual void finish() const = 0;

    /// Buffers with different `salt` get different canaries.
    virtual std::shared_ptr<DeviceMemory> allocate(const LaunchArgument &argument, std::size_t salt) const = 0;
    virtual std::unique_ptr<DeviceKernel> createKernel(const std::string &name) const = 0;
    virtual std::unique_ptr<CacheFlusher> createFlusher() const = 0;
    /// Throws if the device has caught a fault that no command has reported. Entries may be null.
    virtual void checkFaults(std::span<const std::shared_ptr<DeviceMemory>>) const {}
};

} // namespace kernelpad
