#pragma once

#include "core/features/check/TracedLaunch.h"

#include <map>

namespace kernelpad {

/// Who wrote which cell of global memory, as far as it was simulated. Cells are numbered as in CellMarks.
class Provenance
{
public:
    Provenance() = default;
    /// With `isWhole`, every group was simulated, so a cell without a writer has none.
    Provenance(std::vector<Written> writes, const TracedLaunch &launch, bool isWhole);

    /// Lists each writer once, with a group's latest writer last. At most two writers are known for each group.
    std::vector<Written> writersOf(const TracedLaunch &launch, std::uint32_t object, std::uint64_t value) const;
    /// The group that writes the cell if groups follow the pattern of the first one and its neighbours.
    std::optional<std::uint64_t> likelyGroup(const TracedLaunch &launch, std::uint32_t object,
                                             std::uint64_t value) const;
    /// The cells that no work-item wrote, or that several wrote. An object that was not written at all has no marks.
    CellMarks marksOf(std::uint32_t object) const
    {
        return m_marks.contains(object) ? m_marks.at(object) : CellMarks();
    }
    bool isWritten(std::uint32_t object) const { return m_marks.contains(object); }

private:
    std::span<const Written> writesTo(std::uint32_t object) const;
    void mark(const TracedLaunch &launch, std::uint32_t object, bool isWhole);

    std::vector<Written> m_writes; ///< Sorted by object and then by offset.
    std::map<std::uint32_t, CellMarks> m_marks;
};

} // namespace kernelpad
