#pragma once

#include "core/tracer/KernelMap.h"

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

    Barriers(const KernelMap &map, std::uint64_t groupSize, std::uint64_t firstItem);

    /// The site is the head of one of KernelMap::loops().
    void goRound(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item);
    void arrive(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item);

    const std::vector<Wait> &waits() const { return m_waits; }
    /// Null if nobody waits.
    const Wait *first() const;
    std::optional<Incident> divergence() const;
    void release() { std::ranges::fill(m_waits, Wait()); }

private:
    const KernelMap &m_map;
    std::uint64_t m_firstItem;
    std::vector<Wait> m_waits;
    std::vector<std::uint32_t> m_rounds; ///< By work-item, and then by loop.
};

} // namespace kernelpad::tracer
