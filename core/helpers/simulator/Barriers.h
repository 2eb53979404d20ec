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
        std::uint64_t way = 0; ///< A hash of those calls and rounds.

        bool operator==(const Wait &) const = default;
    };

    /// How far a work-item has gone on since the last barrier: 0, the number from one of the loop around that barrier
    /// whose next round it is in, or `nextCall` if it has entered that barrier's function again.
    using Lap = std::uint8_t;
    static constexpr Lap nextCall = UINT8_MAX;

    Barriers(const KernelMap &map, std::uint64_t groupSize, std::uint64_t firstItem);

    /// The site is the head of one of KernelMap::loops().
    void goRound(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item);
    void arrive(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item);
    /// The site calls one of the program's own functions, which the work-item has entered by now.
    void call(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item);
    Lap lapAt(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item)
    {
        return m_laps[item].lap == 0 ? 0 : lapWithin(site, workItem.getCallStack().size(), item);
    }

    const std::vector<Wait> &waits() const { return m_waits; }
    /// Null if nobody waits.
    const Wait *first() const;
    std::optional<Incident> divergence() const;
    void release();

private:
    struct Progress
    {
        Lap lap = 0;
        std::size_t depth = 0; ///< Of the calls, where that lap began.
    };

    /// A lap ends where the work-item leaves its loop or its call.
    Lap lapWithin(const Site &site, std::size_t depth, std::uint16_t item);

    const KernelMap &m_map;
    std::uint64_t m_firstItem;
    std::vector<Wait> m_waits;
    std::vector<std::uint32_t> m_rounds; ///< By work-item, and then by loop.
    std::vector<Progress> m_laps;        ///< By work-item.
    /// The barrier and the calls that led to it: of the first who waits now, and of the last barrier.
    std::vector<const Site *> m_way;
    std::vector<const Site *> m_lastWay;
};

} // namespace kernelpad::tracer
