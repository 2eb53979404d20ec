#include "core/helpers/simulator/Ordering.h"

#include <algorithm>
#include <bit>

namespace kernelpad::tracer {

void Ordering::passBarrier()
{
    m_lastBarrier = ++m_now;
    if (m_hasAcquiredWidely)
        m_barrierAfterAcquire = std::min(m_barrierAfterAcquire, m_now);
}

void Ordering::meet(std::uint16_t firstItem, std::uint32_t members, bool ordersWrites)
{
    m_lastEvent = ++m_now;
    for (std::size_t kind = ordersWrites ? 0 : 1; kind < m_clocks.size(); ++kind) {
        std::vector<Clock> &clocks = m_clocks.at(kind);
        clocks.resize(m_groupSize + warps::laneCount);
        Clock joined{};
        for (std::uint32_t left = members; left != 0; left &= left - 1) {
            const int lane = std::countr_zero(left);
            std::ranges::transform(joined, clocks[firstItem + lane], joined.begin(),
                                   [](Time a, Time b) { return std::max(a, b); });
            joined.at(lane) = m_now;
        }
        for (std::uint32_t left = members; left != 0; left &= left - 1)
            clocks[firstItem + std::countr_zero(left)] = joined;
    }
}

void Ordering::fence(std::uint16_t item, std::uint32_t flags)
{
    if (!(flags & (warps::releases | warps::acquires)))
        return;
    m_fences.resize(m_groupSize);
    Fences &own = m_fences[item];
    const bool isWide = !(flags & warps::staysInGroup);
    m_lastEvent = ++m_now;
    if (flags & warps::releases) {
        own.released = m_now;
        own.releasedWidely = isWide ? m_now : own.releasedWidely;
        m_barrierBeforeRelease = isWide ? m_lastBarrier : m_barrierBeforeRelease;
    }
    if (flags & warps::acquires) {
        own.acquired = m_now;
        own.firstAcquiredWidely = isWide ? std::min(own.firstAcquiredWidely, m_now) : own.firstAcquiredWidely;
        m_hasAcquiredWidely = m_hasAcquiredWidely || isWide;
    }
}

bool Ordering::isOrdered(std::uint16_t earlier, Time time, bool isRead, std::uint16_t item) const
{
    if (earlier >= m_groupSize || item >= m_groupSize) // A copy by the whole group.
        return false;
    const std::vector<Clock> &clocks = m_clocks.at(isRead ? 1 : 0);
    if (!clocks.empty() && earlier / warps::laneCount == item / warps::laneCount
        && time < clocks[item].at(earlier % warps::laneCount))
        return true;
    return !m_fences.empty() && time < m_fences[earlier].released && time < m_fences[item].acquired;
}

bool Ordering::isReleased(std::uint16_t item, Time time) const
{
    return time < m_barrierBeforeRelease || (item < m_fences.size() && time < m_fences[item].releasedWidely);
}

bool Ordering::isAcquired(std::uint16_t item, Time time) const
{
    return time >= m_barrierAfterAcquire || (item < m_fences.size() && time >= m_fences[item].firstAcquiredWidely);
}

} // namespace kernelpad::tracer
