#pragma once

#include <cstdint>
#include <vector>

namespace kernelpad {

/// The index space of a launch, dimension 0 first.
struct Range
{
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local;  ///< If empty, the driver chooses.
    std::vector<std::uint64_t> offset; ///< If empty, the offset is zero.

    bool operator==(const Range &) const = default;
};

/// What an argument is bound to. An image counts as a buffer.
enum class Binding { Value, Buffer, Local, Null, Alias, Sampler };

} // namespace kernelpad
