#pragma once

#include "core/helpers/simulator/KernelMap.h"

namespace kernelpad::tracer {

/// Gives the role Spin to the atomic call of a loop that does nothing but try to take a lock.
void findSpinLock(std::span<Site> loop);

/// Who holds which lock in one group. The simulator runs its work-items one after another, so none ever has to wait. In
/// lock-step, the one that has the lock waits at the loop's end for the others, which wait for the lock.
class SpinLocks
{
public:
    /// `lanes` is the size of a sub-group.
    SpinLocks(const IndexSpace &space, std::uint64_t lanes, std::vector<Incident> &incidents);

    /// Notes an access outside private memory. `item` is the work-item's number within the group.
    void access(const Site &site, const Place &place, const Party &party, std::uint16_t item)
    {
        if (site.role == Site::Role::Spin || m_held[item].first != noObject)
            accessWithLock(site, place, party, item);
    }

private:
    using Lock = std::pair<std::uint32_t, std::int64_t>; ///< An object and an offset.

    void accessWithLock(const Site &site, const Place &place, const Party &party, std::uint16_t item);

    std::uint64_t m_lanes;
    bool m_isAlone; ///< A launch of one work-item needs no lock, so it stands for a larger one.
    std::vector<Incident> &m_incidents;
    std::vector<Lock> m_held;                               ///< The lock that each work-item holds.
    std::map<std::pair<Lock, std::uint64_t>, Party> m_last; ///< Who took a lock last, by sub-group.
};

} // namespace kernelpad::tracer
