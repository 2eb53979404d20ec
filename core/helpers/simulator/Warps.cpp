#include "core/helpers/simulator/Warps.h"

#include "core/helpers/simulator/BuiltIns.h"

#include <bit>

namespace kernelpad::tracer {
namespace {

using oclgrind::WorkItem;
using warps::laneCount;

// As in Hooks.cpp, an explicit instantiation reaches what Oclgrind 21.10 keeps private.
auto &stateOf(WorkItem &item);
auto &contextOf(WorkItem &item);
auto &runningItemsOf(oclgrind::WorkGroup &group);
auto &allItemsOf(oclgrind::WorkGroup &group);

template<auto State, auto Context, auto Running, auto Items>
struct SchedulingMembers
{
    friend auto &stateOf(WorkItem &item) { return item.*State; }
    friend auto &contextOf(WorkItem &item) { return item.*Context; }
    friend auto &runningItemsOf(oclgrind::WorkGroup &group) { return group.*Running; }
    friend auto &allItemsOf(oclgrind::WorkGroup &group) { return group.*Items; }
};
template struct SchedulingMembers<&WorkItem::m_state, &WorkItem::m_context, &oclgrind::WorkGroup::m_running,
                                  &oclgrind::WorkGroup::m_workItems>;

thread_local WarpObserver *warpObserver = nullptr;

thread_local WarpSchedule *chosenSchedule = nullptr;

} // namespace

class WarpSchedule
{
public:
    void begin(const oclgrind::WorkGroup &group)
    {
        m_group = const_cast<oclgrind::WorkGroup *>(&group);
        const std::size_t count = allItemsOf(*m_group).size();
        m_lanes.assign(count, {});
        m_warps.assign((count + laneCount - 1) / laneCount, {.running = ~0U});
        m_warps.back().running >>= (laneCount - count % laneCount) % laneCount;
    }

    void meet(const BuiltInCall &call)
    {
        const std::size_t index = indexOf(call.item);
        Lane &lane = m_lanes[index];
        lane.place = &call.instruction;
        lane.mask = call.operand(0).getUInt();
        lane.offer = call.operand(1).getUInt();
        lane.ordersWrites = call.operand(2).getUInt() != 0;
        if (warpObserver)
            warpObserver->arriveAtMeeting(call.item);
        m_warps[index / laneCount].meeting |= bitOf(index);
        suspend(call.item);
        settle(index);
    }

    void noteFences(std::uint32_t fences) { m_fences = fences; }

    void park(WorkItem &item)
    {
        const std::size_t index = indexOf(item);
        m_warps[index / laneCount].parked |= bitOf(index);
        suspend(item);
        settle(index);
        passBarrierIfAllWait(item);
    }

    void leave(WorkItem &item)
    {
        if (warpObserver)
            warpObserver->arriveAtEnd(item);
        settle(indexOf(item));
        passBarrierIfAllWait(item);
    }

    std::uint64_t offerOf(const WorkItem &item, std::uint64_t lane) const
    {
        return lane < laneCount ? resultFor(item).offers.at(lane) : 0;
    }
    std::uint32_t membersFor(const WorkItem &item) const { return resultFor(item).members; }
    std::uint32_t ballotFor(const WorkItem &item) const { return resultFor(item).ballot; }

private:
    struct Result
    {
        std::array<std::uint64_t, laneCount> offers{};
        std::uint32_t members = 0;
        std::uint32_t ballot = 0;
    };
    struct Lane
    {
        const llvm::Instruction *place = nullptr;
        std::uint32_t mask = 0;
        std::uint64_t offer = 0;
        bool ordersWrites = false;
        std::shared_ptr<const Result> result; ///< Of its last meeting.
    };
    /// Each of these has a bit for each lane. A lane that is in none has ended.
    struct Warp
    {
        std::uint32_t running = 0;
        std::uint32_t meeting = 0;
        std::uint32_t parked = 0;
    };

    static std::uint32_t bitOf(std::size_t index) { return 1U << index % laneCount; }

    std::size_t indexOf(const WorkItem &item) const
    {
        const oclgrind::Size3 id = item.getLocalID();
        const oclgrind::Size3 size = m_group->getGroupSize();
        return (id.z * size.y + id.y) * size.x + id.x;
    }

    const Result &resultFor(const WorkItem &item) const { return *m_lanes[indexOf(item)].result; }

    void suspend(WorkItem &item)
    {
        stateOf(item) = WorkItem::BARRIER;
        runningItemsOf(*m_group).erase(&item);
    }

    void resume(std::size_t warp, std::uint32_t lanes)
    {
        m_warps[warp] = {m_warps[warp].running | lanes, m_warps[warp].meeting & ~lanes, m_warps[warp].parked & ~lanes};
        for (; lanes != 0; lanes &= lanes - 1) {
            WorkItem *item = allItemsOf(*m_group)[warp * laneCount + std::countr_zero(lanes)];
            stateOf(*item) = WorkItem::READY;
            runningItemsOf(*m_group).insert(item);
        }
    }

    /// The lanes that wait for the same meeting as `first`.
    std::uint32_t alike(std::size_t warp, const Lane &first) const
    {
        std::uint32_t found = 0;
        for (std::uint32_t left = m_warps[warp].meeting; left != 0; left &= left - 1) {
            const Lane &lane = m_lanes[warp * laneCount + std::countr_zero(left)];
            found |= lane.mask == first.mask && (first.mask != 0 || lane.place == first.place) ? left & -left : 0;
        }
        return found;
    }

    /// The work-item at `index` has stopped running. The rules are those of the analyzer's scheduler.cl.
    void settle(std::size_t index)
    {
        const std::size_t warp = index / laneCount;
        m_warps[warp].running &= ~bitOf(index);
        if (m_warps[warp].running != 0 || m_warps[warp].meeting == 0)
            return;
        const std::uint32_t alive = m_warps[warp].meeting | m_warps[warp].parked;
        const auto lowestOf = [&](std::uint32_t lanes) { return &m_lanes[warp * laneCount + std::countr_zero(lanes)]; };
        const Lane *earliest = nullptr;
        for (std::uint32_t left = m_warps[warp].meeting; left != 0;) {
            const Lane &first = *lowestOf(left);
            const std::uint32_t members = alike(warp, first);
            if (first.mask != 0 && (first.mask & alive & ~members) == 0)
                release(warp, members);
            else if (first.mask == 0 && (!earliest || comesBefore(*first.place, *earliest->place)))
                earliest = &first;
            left &= ~members;
        }
        if (m_warps[warp].running == 0)
            release(warp, alike(warp, earliest ? *earliest : *lowestOf(m_warps[warp].meeting)));
    }

    /// Groups run side by side, so LLVM's own cache of the order is of no use.
    static bool comesBefore(const llvm::Instruction &a, const llvm::Instruction &b)
    {
        const auto all = llvm::instructions(*a.getFunction());
        return &*llvm::find_if(all, [&](const llvm::Instruction &each) { return &each == &a || &each == &b; }) == &a;
    }

    void release(std::size_t warp, std::uint32_t members)
    {
        const auto result = std::make_shared<Result>(Result{.members = members});
        Meeting meeting{.members = members};
        for (std::size_t index = warp * laneCount; index < std::min(m_lanes.size(), (warp + 1) * laneCount); ++index) {
            meeting.lanes.at(index % laneCount) = allItemsOf(*m_group)[index];
            if (Lane &lane = m_lanes[index]; members & bitOf(index)) {
                result->offers.at(index % laneCount) = lane.offer;
                result->ballot |= lane.offer != 0 ? bitOf(index) : 0;
                lane.result = result;
                std::tie(meeting.mask, meeting.ordersWrites) = std::pair(lane.mask, lane.ordersWrites);
            }
        }
        if (warpObserver)
            warpObserver->meet(meeting);
        resume(warp, members);
    }

    void passBarrierIfAllWait(WorkItem &last)
    {
        if (runningItemsOf(*m_group).size() > 1 || std::ranges::any_of(m_warps, &Warp::running)
            || std::ranges::none_of(m_warps, &Warp::parked))
            return;
        const bool wasParked = stateOf(last) == WorkItem::BARRIER;
        contextOf(last)->notifyWorkGroupBarrier(m_group, m_fences);
        for (std::size_t warp = 0; warp < m_warps.size(); ++warp)
            resume(warp, m_warps[warp].parked);
        if (warpObserver && wasParked && *runningItemsOf(*m_group).begin() != &last) {
            stateOf(last) = WorkItem::BARRIER;
            warpObserver->rest(last);
        }
    }

    oclgrind::WorkGroup *m_group = nullptr;
    std::vector<Lane> m_lanes;
    std::vector<Warp> m_warps;
    std::uint32_t m_fences = 0;
};

namespace {

WarpSchedule &schedule()
{
    thread_local WarpSchedule own;
    return chosenSchedule ? *chosenSchedule : own;
}

void enterKernel(const BuiltInCall &call)
{
    if (!chosenSchedule && call.item.getLocalID() == oclgrind::Size3(0, 0, 0)) // That one runs first.
        schedule().begin(*call.item.getWorkGroup());
}

void failAssertion(const BuiltInCall &call)
{
    if (warpObserver)
        warpObserver->failAssertion(call.item);
    contextOf(call.item)->logError(warps::failedAssertion);
    throw oclgrind::FatalError("halted", "", 0);
}

} // namespace

void observeWarps(WarpObserver *observer)
{
    warpObserver = observer;
}

std::shared_ptr<WarpSchedule> makeWarpSchedule(const oclgrind::WorkGroup &group)
{
    auto made = std::make_shared<WarpSchedule>();
    made->begin(group);
    return made;
}

void useWarpSchedule(WarpSchedule *schedule)
{
    chosenSchedule = schedule;
}

void wake(const WorkItem &workItem)
{
    stateOf(const_cast<WorkItem &>(workItem)) = WorkItem::READY;
}

void abandon(const WorkItem &workItem)
{
    auto &item = const_cast<WorkItem &>(workItem);
    stateOf(item) = WorkItem::FINISHED;
    runningItemsOf(*const_cast<oclgrind::WorkGroup *>(item.getWorkGroup())).erase(&item);
}

void addWarpFunctions()
{
    using Call = const BuiltInCall &;
    replaceBuiltIns(warps::enter, enterKernel);
    replaceBuiltIns(warps::meet, [](Call call) { schedule().meet(call); });
    replaceBuiltIns(warps::park, [](Call call) { schedule().park(call.item); });
    replaceBuiltIns(warps::leave, [](Call call) { schedule().leave(call.item); });
    replaceBuiltIns(warps::offerOf,
                    [](Call call) { call.result.setUInt(schedule().offerOf(call.item, call.operand(0).getUInt())); });
    replaceBuiltIns(warps::members, [](Call call) { call.result.setUInt(schedule().membersFor(call.item)); });
    replaceBuiltIns(warps::ballot, [](Call call) { call.result.setUInt(schedule().ballotFor(call.item)); });
    replaceBuiltIns(warps::order, [](Call) {});
    replaceBuiltIns(warps::failure, failAssertion);
    replaceBuiltIns("barrier work_group_barrier", [](Call call) {
        const std::uint32_t fences = call.operand(0).getUInt();
        fences &warps::parkedBarrier ? schedule().noteFences(fences & ~warps::parkedBarrier) : call.forward();
    });
}

} // namespace kernelpad::tracer
