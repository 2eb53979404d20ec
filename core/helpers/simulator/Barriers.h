#pragma once

#include "core/helpers/simulator/KernelMap.h"

namespace kernelpad::tracer {

/// Where each of a group's work-items waits. They wait together only if they have come to the same instruction through
/// the same calls, in the same round of every loop around it.
class Barriers
{
public:
    struct Wait
    {
        const Site *site = nullptr; ///< Null if the work-item has ended.
        std::uint32_t fences = 0;
        std::uint64_t way = 0; ///< A hash of the calls and loop rounds that led to the barrier.

        bool operator==(const Wait &) const = default;
    };

    /// How far ahead a work-item has run since the last barrier. It is 0 normally. If the work-item has begun the next
    /// round of a loop around that barrier, it is that loop's number, from 1. If the work-item has entered that
    /// barrier's function again, it is `nextCall`.
    using Lap = std::uint8_t;
    static constexpr Lap nextCall = UINT8_MAX;

    Barriers(const KernelMap &map, std::uint64_t groupSize, std::uint64_t firstItem);

    /// Counts a round of a loop. `site` must be the head of one of KernelMap::loops().
    void goRound(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item);
    void arrive(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item);
    /// The site calls one of the program's own functions, which the work-item has entered by now.
    void call(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item);
    Lap lapAt(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item)
    {
        return m_laps[item].lap == 0 ? 0 : lapWithin(site, workItem.getCallStack().size(), item);
    }

    /// The work-item is about to end. The site is in the kernel's last block.
    void leave(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item);
    /// The work-item lies beyond the edge of a partial group.
    void omit(std::uint16_t item) { m_leftAt[item] = 0; }
    /// Whether the work-item may be missing where others wait. CUDA waits for no thread that has returned. One that has
    /// gone past the site to do other things should have waited too.
    bool isExcused(std::uint16_t item, const Site &site) const { return m_leftAt[item] <= site.index; }

    const std::vector<Wait> &waits() const { return m_waits; }
    /// The wait of the first work-item that is at a barrier; null if none is.
    const Wait *first() const;
    std::optional<Incident> divergence() const;
    void release();

private:
    struct Progress
    {
        Lap lap = 0;
        std::size_t depth = 0; ///< The depth of the call stack where the lap began.
    };

    /// A lap ends where the work-item leaves its loop or its call.
    Lap lapWithin(const Site &site, std::size_t depth, std::uint16_t item);

    const KernelMap &m_map;
    std::uint64_t m_firstItem;
    std::vector<Wait> m_waits;
    std::vector<std::uint32_t> m_rounds; ///< The current round of each loop, indexed by work-item and then by loop.
    std::vector<std::uint32_t> m_leftAt; ///< The last site that each work-item has passed, once it may be excused.
    std::vector<Progress> m_laps;        ///< The lap of each work-item.
    /// A barrier's site and the calls that led to it. `m_way` is that of the first work-item that waits now, and
    /// `m_lastWay` is that of the previous barrier.
    std::vector<const Site *> m_way;
    std::vector<const Site *> m_lastWay;
};

} // namespace kernelpad::tracer
