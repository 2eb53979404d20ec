#pragma once

#include "core/helpers/simulator/KernelMap.h"

namespace kernelpad::tracer {

/// One group's asynchronous copies. The simulator performs each copy when the group waits for it, but a device may do
/// so at any time after the copy starts.
class Copies
{
public:
    /// The cells at one end of a copy.
    struct End
    {
        Place first;
        std::uint64_t stride = 1; ///< In elements.
    };
    struct Copy
    {
        const Site *site = nullptr;
        End target;
        End source;
        std::uint64_t count = 0;
        std::uint64_t event = 0;
    };

    Copies(std::uint64_t groupSize, std::uint64_t firstItem, std::vector<Incident> &incidents);

    /// Each work-item makes the call, and the first to do so starts the copy.
    void start(const Copy &copy, std::uint16_t item);
    /// The work-item has come to a call of wait_group_events.
    void arrive(const Site &site, const oclgrind::WorkItem &workItem);
    /// The group leaves its call of wait_group_events.
    void passWait();
    /// The group has ended.
    void finish();

    /// The copies that have begun, and that no work-item has waited for yet.
    const std::vector<Copy> &underWay() const { return m_underWay; }
    /// The site of the latest copy that uses the object, or else of the latest copy of all. Null if there was no copy.
    const Site *siteFor(std::uint32_t object) const { return m_sites.contains(object) ? m_sites.at(object) : m_latest; }

private:
    Party partyOf(const Copy &copy, Use use) const { return {m_firstItem, copy.site->line, use, true}; }
    void compare(const Copy &writer, const Copy &other, const End &end, Use use);

    std::uint64_t m_firstItem;
    std::vector<Incident> &m_incidents;
    std::vector<std::uint32_t> m_calls; ///< The number of copy calls that each work-item has made.
    std::uint32_t m_started = 0;
    std::vector<Copy> m_underWay;
    std::vector<std::uint64_t> m_awaited;
    std::map<std::uint32_t, const Site *> m_sites; ///< The site of the latest copy that uses each object.
    const Site *m_latest = nullptr;
};

} // namespace kernelpad::tracer
