#pragma once

#include "core/base/System.h"

#include <memory>
#include <span>
#include <vector>

namespace kernelpad {

/// A block of zeroed memory. Large blocks are shared memory, so that another process can map them without a copy.
/// Whoever makes a block fills it, and from then on passes it around as a BytesPtr, which is read-only.
class Bytes
{
public:
    explicit Bytes(std::size_t size);
    explicit Bytes(std::span<const std::byte> contents);
    /// Maps another process's block. Throws unless it really has `size` bytes and cannot shrink.
    Bytes(const Descriptor &shared, std::size_t size);

    std::byte *data() { return m_mapping.data() ? m_mapping.data() : m_small.data(); }
    const std::byte *data() const { return m_mapping.data() ? m_mapping.data() : m_small.data(); }
    std::size_t size() const { return m_mapping.data() ? m_mapping.size() : m_small.size(); }
    std::span<const std::byte> span() const { return {data(), size()}; }
    /// What another process needs to map the block, if it can.
    const Descriptor &descriptor() const { return m_descriptor; }

private:
    std::vector<std::byte> m_small;
    Descriptor m_descriptor;
    Mapping m_mapping;
};

using BytesPtr = std::shared_ptr<const Bytes>;

} // namespace kernelpad
