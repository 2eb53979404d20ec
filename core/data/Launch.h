#pragma once

#include "core/data/Bytes.h"

#include <string>

namespace kernelpad {

/// The index space of a launch, dimension 0 first.
struct Range
{
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local;  ///< Empty: the driver chooses.
    std::vector<std::uint64_t> offset; ///< Empty: zero.

    bool operator==(const Range &) const = default;
};

/// What an argument is bound to.
enum class Binding { Value, Buffer, Local, Null, Alias };

/// An argument as the device needs it.
struct LaunchArgument
{
    std::string name;
    Binding binding = Binding::Value;
    BytesPtr bytes;                ///< For a value or a buffer.
    std::uint64_t elementSize = 1; ///< For a buffer, to name the element of a fault.
    bool download = false;         ///< For a buffer that the kernel may write.
    std::uint64_t localBytes = 0;
    std::uint32_t aliasOf = 0; ///< The position of the argument that owns the buffer.
};

struct Launch
{
    std::string kernel;
    Range range;
    std::vector<LaunchArgument> arguments;
};

} // namespace kernelpad
