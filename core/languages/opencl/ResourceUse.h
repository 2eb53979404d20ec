#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace kernelpad {

/// What one work-item takes, as far as a compiler tells. All but the registers are bytes.
struct ResourceUse
{
    std::optional<std::uint64_t> registers;
    std::optional<std::uint64_t> stack;
    std::optional<std::uint64_t> spillStores;
    std::optional<std::uint64_t> spillLoads;
    std::optional<std::uint64_t> localMemory; ///< Of a group.
};

/// From the log of a build under NVIDIA's `-cl-nv-verbose`.
ResourceUse parseResourceUse(std::string_view log, std::string_view kernel);

} // namespace kernelpad
