#pragma once

#include "core/base/System.h"

#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace kernelpad {

/// A block of zeroed memory. A large block can become shared memory, so that another process maps it without a copy.
/// Whoever makes a block fills it, and from then on passes it around as a BytesPtr, which is read-only.
class Bytes
{
public:
    /// Private memory has huge pages, and fills several times faster. Starting with shared memory saves moving a block
    /// that will be sent to another process.
    enum class Start { Private, Shared };

    explicit Bytes(std::size_t size, Start start = Start::Private);
    explicit Bytes(std::span<const std::byte> contents);
    /// Maps another process's block. Throws unless it really has `size` bytes and cannot shrink.
    Bytes(const Descriptor &shared, std::size_t size);

    std::byte *data() { return m_mapping.data() ? m_mapping.data() : m_small.data(); }
    const std::byte *data() const { return m_mapping.data() ? m_mapping.data() : m_small.data(); }
    std::size_t size() const { return m_mapping.data() ? m_mapping.size() : m_small.size(); }
    std::span<const std::byte> span() const { return {data(), size()}; }
    /// What another process needs to map the block, if it is large. The first call moves private memory to shared
    /// memory, at the same address, while other threads may go on reading it.
    const Descriptor &descriptor() const;

private:
    std::vector<std::byte> m_small;
    mutable std::mutex m_sharing;
    mutable Descriptor m_descriptor;
    Mapping m_mapping;
};

using BytesPtr = std::shared_ptr<const Bytes>;

} // namespace kernelpad
