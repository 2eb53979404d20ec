#pragma once

#include "core/helpers/simulator/KernelMap.h"

namespace kernelpad::tracer {

/// Works out how often a GPU would run each basic block for a sub-group, from the paths of work-items that the
/// simulator runs one after another. The lanes that are furthest behind in the code always go first, so lanes that have
/// parted join again behind a branch or a loop.
class LaneUse
{
public:
    struct Block
    {
        std::uint64_t issues = 0;
        std::uint64_t idleLanes = 0;     ///< As LineTally::idleSteps, for one instruction.
        std::uint64_t partings = 0;      ///< How often its lanes went on to different blocks.
        std::uint64_t longestIssues = 0; ///< Those of the busiest sub-group between each two barriers.
    };

    LaneUse(const KernelMap &map, std::uint32_t lanes);

    /// `depth` is the number of calls that the work-item is in.
    void enter(const Site &head, std::size_t depth, std::uint16_t item);
    /// At a barrier, and at the group's end.
    void flush();
    const Block &blockOf(const Site &site) const { return m_blocks[site.head]; }

private:
    void endSubGroup();
    void issue(std::uint32_t head, std::uint32_t active, bool isInFront, std::uint64_t times = 1);

    std::uint32_t m_subGroup = 0;
    std::uint32_t m_lastHead = 0;
    std::uint32_t m_barriersHead = 0; ///< The block of the last barrier, in which the lanes go on.
    /// The blocks that each lane has entered. A block in a deeper call has a lower number.
    std::vector<std::vector<std::uint32_t>> m_paths;
    /// How often each block was entered by lanes whose paths were too long to keep.
    llvm::DenseMap<std::uint32_t, std::uint64_t> m_unkept;
    llvm::DenseMap<std::uint32_t, std::uint64_t> m_issuesOfSubGroup;
    llvm::DenseMap<std::uint32_t, std::uint64_t> m_mostIssues;
    std::vector<Block> m_blocks; ///< By the index of their first site.
};

} // namespace kernelpad::tracer
