#pragma once

#include "core/model/WarpFunctions.h"

#include <array>
#include <vector>

namespace kernelpad::tracer {

/// What orders two work-items' accesses apart from barriers: the meetings of a warp's lanes, and fences with atomics.
/// Each such event, and each barrier, moves the group's clock on.
///
/// A fence is not matched with the atomic that passes it on. An access that is followed by a release counts as ordered
/// before any that follows an acquire. That can miss a race, and cannot invent one.
class Ordering
{
public:
    using Time = std::uint32_t;

    explicit Ordering(std::uint64_t groupSize)
        : m_groupSize(groupSize)
    {}

    Time now() const { return m_now; }
    Time lastBarrier() const { return m_lastBarrier; }
    void passBarrier();
    /// Every meeting orders the reads before it, since their values have been used by then.
    void meet(std::uint16_t firstItem, std::uint32_t members, bool ordersWrites);
    /// Takes the flags of warps::order.
    void fence(std::uint16_t item, std::uint32_t flags);

    /// Whether an access by `earlier` at that time comes before all that `item` does from now on.
    bool precedes(std::uint16_t earlier, Time time, bool isRead, std::uint16_t item) const
    {
        return time < m_lastEvent && isOrdered(earlier, time, isRead, item);
    }
    /// Whether other groups may have been told of such an access, or have told of theirs before it.
    bool isReleased(std::uint16_t item, Time time) const;
    bool isAcquired(std::uint16_t item, Time time) const;

private:
    static constexpr Time never = ~Time{0};
    /// For each lane of a warp, the time before which its accesses are known to have happened.
    using Clock = std::array<Time, warps::laneCount>;
    struct Fences
    {
        Time released = 0; ///< This and `acquired` are the latest of any scope.
        Time acquired = 0;
        Time releasedWidely = 0;
        Time firstAcquiredWidely = never;
    };

    bool isOrdered(std::uint16_t earlier, Time time, bool isRead, std::uint16_t item) const;

    std::uint64_t m_groupSize;
    Time m_now = 0;
    Time m_lastEvent = 0;
    Time m_lastBarrier = 0;
    std::array<std::vector<Clock>, 2> m_clocks; ///< By work-item, for writes and for reads. Empty until a meeting.
    std::vector<Fences> m_fences;               ///< By work-item. Empty until a fence.
    Time m_barrierBeforeRelease = 0;            ///< A barrier extends one work-item's fence to its whole group.
    Time m_barrierAfterAcquire = never;
    bool m_hasAcquiredWidely = false;
};

} // namespace kernelpad::tracer
