#pragma once

#include "core/helpers/simulator/Oclgrind.h"
#include "core/model/WarpFunctions.h"

#include <array>

// Makes the lanes of a warp meet inside Oclgrind, by taking them out of its list of running work-items until the others
// have come. This works whether or not a launch is traced.
namespace kernelpad::tracer {

/// Some lanes of one warp have met, and go on.
struct Meeting
{
    std::array<const oclgrind::WorkItem *, warps::laneCount> lanes{}; ///< Null beyond the end of the group.
    std::uint32_t members = 0;
    std::uint32_t mask = 0; ///< The mask that they have all given.
    bool ordersWrites = false;
};

class WarpObserver
{
public:
    /// The work-item has come to a meeting, or is about to end.
    virtual void arriveAtMeeting(const oclgrind::WorkItem &workItem) = 0;
    virtual void arriveAtEnd(const oclgrind::WorkItem &workItem) = 0;
    virtual void meet(const Meeting &meeting) = 0;
    /// The work-item was the last at a barrier. It rests, so that the others go on first and in order, and needs
    /// wake() once another one runs.
    virtual void rest(const oclgrind::WorkItem &workItem) = 0;
    /// An `assert` has failed. This throws, to end the group.
    virtual void failAssertion(const oclgrind::WorkItem &workItem) = 0;

protected:
    ~WarpObserver() = default;
};

/// Sets the observer of the group that this thread simulates. It may be null.
void observeWarps(WarpObserver *observer);

/// Which lanes of a group wait for which others.
class WarpSchedule;
/// A thread that runs several groups by turns needs a schedule for each, and must choose it before the group goes on.
std::shared_ptr<WarpSchedule> makeWarpSchedule(const oclgrind::WorkGroup &group);
/// Null returns to the thread's own schedule, which serves one group after another.
void useWarpSchedule(WarpSchedule *schedule);

void wake(const oclgrind::WorkItem &workItem);
/// Ends a work-item where it is.
void abandon(const oclgrind::WorkItem &workItem);

/// Installs the functions of core/model/WarpFunctions.h.
void addWarpFunctions();

} // namespace kernelpad::tracer
