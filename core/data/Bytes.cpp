#include "core/data/Bytes.h"

#include "core/base/Outcome.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace kernelpad {
namespace {

/// Below this, a copy through the socket is cheaper than a mapping.
constexpr std::size_t sharedFrom = std::size_t{64} * 1024;

} // namespace

Bytes::Bytes(std::size_t size)
{
    if (size < sharedFrom) {
        m_small.resize(size);
        return;
    }
    m_descriptor = Descriptor(::memfd_create("kernelpad-buffer", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!m_descriptor || ::ftruncate(m_descriptor.get(), static_cast<off_t>(size)) != 0
        || ::fcntl(m_descriptor.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0) {
        fail(Status::Refused, "cannot allocate {} of memory: {}", formatBytes(double(size)), systemError());
    }
    // Populating keeps page faults out of the measured transfer times.
    m_mapping = Mapping(size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, m_descriptor.get());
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
}

} // namespace kernelpad
