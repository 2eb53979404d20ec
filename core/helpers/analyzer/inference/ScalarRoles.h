#pragma once

#include "core/helpers/analyzer/inference/IdRanges.h"

namespace kernelpad::inference {

/// What an integer is for. Where the kernel uses one in several ways, the last of these counts.
enum class Role {
    Plain,
    Radius,  ///< How far a work-item looks to either side.
    Offset,  ///< Where an index or a loop starts.
    Tree,    ///< How many elements a loop that halves or doubles its step goes over.
    Rounds,  ///< The number of rounds of a loop that indexes nothing.
    Stride,  ///< The distance from one row to the next.
    Divisor, ///< A row length that an id is divided by, or that of a row whose column comes from the data.
    Window,  ///< How many neighbours a work-item looks at.
    Size,
};

struct ScalarRole
{
    Role role = Role::Plain;
    Evidence evidence;
};

/// The roles of a kernel's integer settings, and of the sizes of its images.
struct ScalarRoles
{
    ScalarRoles(const KernelModel &model, const std::array<IdRange, 3> &ranges);

    Role roleOf(AtomId atom) const { return byAtom.contains(atom) ? byAtom.at(atom).role : Role::Plain; }

    std::map<AtomId, ScalarRole> byAtom;
    /// In each pair, the first polynomial should be a multiple of the second, as a loop's length is of its step.
    std::set<std::pair<Polynomial, Polynomial>> multiples;
    /// For each dimension without a demand, a scalar that the kernel takes but never reads. It is likely to be that
    /// dimension's length.
    std::array<std::optional<AtomId>, 3> unusedLengths;
    /// The length of a row, where nothing tells how many rows there are.
    std::optional<AtomId> squareSide;
};

} // namespace kernelpad::inference
