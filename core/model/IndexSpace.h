#pragma once

#include "core/model/Launch.h"

#include <array>

namespace kernelpad {

/// Dimension 0 first.
using Triple = std::array<std::uint64_t, 3>;

/// The work-items of a launch whose local size is known. They are numbered group after group, and within a group by
/// their local linear id, so that a group or a sub-group is a run of numbers.
struct IndexSpace
{
    /// A work-item's ids, as the built-in functions give them.
    struct Ids
    {
        Triple global{}; ///< This id includes the launch's offset.
        Triple local{};
        Triple group{};
        std::uint64_t globalLinear = 0; ///< This id does not include the offset.
        std::uint64_t localLinear = 0;
        std::uint64_t groupLinear = 0;
    };

    std::size_t dimensions = 1;
    Triple global{1, 1, 1};
    Triple local{1, 1, 1};
    Triple offset{};
    Triple groups{1, 1, 1};

    /// If the local size does not divide the global size, the last groups have numbers that no work-item takes.
    static IndexSpace of(const Range &range);

    std::uint64_t groupSize() const { return local[0] * local[1] * local[2]; }
    std::uint64_t groupCount() const { return groups[0] * groups[1] * groups[2]; }
    std::uint64_t itemCount() const { return groupSize() * groupCount(); }

    Ids idsOf(std::uint64_t item) const;
    /// `position` is a global id without the offset.
    std::uint64_t itemAt(const Triple &position) const;
    Triple positionOf(std::uint64_t item) const;
    /// Finds a work-item by a global id such as "5" or "5, 2", which includes the offset. Throws if there is none.
    std::uint64_t itemNamed(std::string_view globalId) const;

    /// "5" or "(5, 2)"
    std::string text(const Triple &id) const;
    /// "work-item (5, 2)", by its global id.
    std::string nameOf(std::uint64_t item) const;
    /// "group (1, 0)"
    std::string nameOfGroup(std::uint64_t group) const;

    bool operator==(const IndexSpace &) const = default;
};

std::uint64_t linearOf(const Triple &id, const Triple &sizes);
Triple tripleOf(std::uint64_t linear, const Triple &sizes);

/// The local size to simulate for a launch that leaves it to the driver. Left to itself, the simulator would make
/// groups of one work-item.
std::vector<std::uint64_t> localSizeToSimulate(const std::vector<std::uint64_t> &global);

} // namespace kernelpad
