#include "core/model/Bytes.h"

#include "core/base/Outcome.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace kernelpad {
namespace {

/// Below this, a copy through the socket is cheaper than a mapping.
constexpr std::size_t sharedFrom = std::size_t{64} * 1024;
/// So much of a block exists twice while it moves.
constexpr std::size_t movedAtOnce = std::size_t{8} * 1024 * 1024;

[[noreturn]] void failToAllocate(std::size_t size)
{
    fail(Status::Refused, "cannot allocate {} of memory: {}", formatBytes(double(size)), systemError());
}

Descriptor makeSharedMemory(std::size_t size)
{
    Descriptor memory(::memfd_create("kernelpad-buffer", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!memory || ::ftruncate(memory.get(), static_cast<off_t>(size)) != 0
        || ::fcntl(memory.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0)
        failToAllocate(size);
    return memory;
}

} // namespace

Bytes::Bytes(std::size_t size, Start start)
{
    if (size < sharedFrom) {
        m_small.resize(size);
    } else if (start == Start::Private) {
        m_mapping = Mapping(size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
        ::madvise(m_mapping.data(), size, MADV_HUGEPAGE);
    } else {
        // Populating keeps page faults out of the measured transfer times.
        m_descriptor = makeSharedMemory(size);
        m_mapping = Mapping(size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, m_descriptor.get());
    }
}

Bytes::Bytes(std::span<const std::byte> contents)
    : Bytes(contents.size())
{
    std::ranges::copy(contents, data());
}

Bytes::Bytes(const Descriptor &shared, std::size_t size)
{
    // Reading a mapping beyond the end of its file raises SIGBUS.
    const int seals = ::fcntl(shared.get(), F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || ::lseek(shared.get(), 0, SEEK_END) != static_cast<off_t>(size))
        fail(Status::Crashed, "a block of shared memory is not what its message says");
    m_mapping = Mapping(size, PROT_READ, MAP_SHARED | MAP_POPULATE, shared.get());
    m_descriptor = Descriptor(::fcntl(shared.get(), F_DUPFD_CLOEXEC, 3));
}

const Descriptor &Bytes::descriptor() const
{
    const std::scoped_lock lock(m_sharing);
    if (m_descriptor || !m_mapping.data())
        return m_descriptor;
    Descriptor memory = makeSharedMemory(size());
    for (std::size_t offset = 0; offset < size(); offset += movedAtOnce) {
        std::byte *piece = m_mapping.data() + offset;
        const std::size_t length = std::min(movedAtOnce, size() - offset);
        const auto at = static_cast<off_t>(offset);
        if (::pwrite(memory.get(), piece, length, at) != static_cast<ssize_t>(length)
            || ::mmap(piece, length, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, memory.get(), at) == MAP_FAILED)
            failToAllocate(size());
    }
    return m_descriptor = std::move(memory);
}

} // namespace kernelpad
