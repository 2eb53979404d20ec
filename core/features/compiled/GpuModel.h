#pragma once

#include "core/model/DeviceInfo.h"

#include <optional>
#include <span>

namespace kernelpad {

/// What limits the number of sub-groups that a compute unit holds at once.
enum class OccupancyLimit { None, GroupSize, GroupCount, Registers, LocalMemory };

struct Occupancy
{
    std::uint64_t groups = 0; ///< In one compute unit; 0 if a group does not fit.
    std::uint64_t subGroups = 0;
    std::uint64_t mostSubGroups = 1;
    OccupancyLimit limit = OccupancyLimit::None;

    double share() const { return double(subGroups) / double(mostSubGroups); }
    /// "none", "group-size", "group-count", "registers" or "local-memory"
    std::string_view limitName() const;
    /// "25 %, limited by registers"
    std::string text() const;
};

/// A generation of GPUs, with the figures of one of its cards as the maker publishes them.
struct GpuModel
{
    std::string_view target; ///< "sm_90" or "gfx90a"
    std::string_view card;
    double units = 1; ///< Compute units.
    double gigahertz = 1;
    double bandwidth = 1; ///< In bytes for each nanosecond.
    double cacheMebibytes = 0;
    double floatLanes = 64; ///< How many operations on floats a unit starts in a cycle.
    double doubleLanes = 2;

    // The rest holds for every card of the generation.
    std::uint64_t lanes = 32;
    std::uint64_t mostSubGroups = 32;
    std::uint64_t mostGroups = 16;
    std::uint64_t localKibibytes = 64;
    std::uint64_t reservedLocalBytes = 0; ///< What the driver adds for each group.
    std::uint64_t registers = 512;        ///< For each lane, in each quarter of a unit.
    std::uint64_t registerStep = 8;       ///< A work-item's registers are rounded up to a multiple of this.

    static std::span<const GpuModel> all();
    /// Throws, with the names that are known, if this is none of them.
    static const GpuModel &named(std::string_view target);
    /// The generation with this name, or else a usual GPU, with the device's own units and clock.
    static GpuModel of(const DeviceInfo &device, std::string_view target);

    bool isNvidia() const { return target.starts_with("sm_"); }
    /// 90 for sm_90.
    int architecture() const;
    Occupancy occupancyOf(std::uint64_t groupSize, std::uint64_t itemRegisters, std::uint64_t localBytes) const;
};

} // namespace kernelpad
