#include "core/helpers/simulator/WarpWatch.h"

#include <bit>

namespace kernelpad::tracer {

std::uint16_t WarpWatch::numberOf(const oclgrind::WorkItem &workItem) const
{
    const oclgrind::Size3 id = workItem.getLocalID();
    return static_cast<std::uint16_t>(linearOf({id.x, id.y, id.z}, m_context.space.local));
}

void WarpWatch::offer(const Site &site, std::uint16_t item)
{
    m_lanes.resize(m_context.space.groupSize());
    m_lanes[item].offer = {&site, m_context.definedness.originIn(site.instruction->getOperand(1)),
                           m_context.lineage.originOf(site.inputs[1])};
    m_context.lineage.keepLiveValues(site);
}

void WarpWatch::meet(const Meeting &meeting)
{
    const auto offers = std::make_shared<Offers>();
    for (std::uint32_t left = meeting.members; left != 0; left &= left - 1) {
        Lane &lane = m_lanes[numberOf(*meeting.lanes.at(std::countr_zero(left)))];
        offers->at(std::countr_zero(left)) = lane.offer;
        lane.met = offers;
    }
    m_context.ordering.meet(numberOf(*meeting.lanes[0]), meeting.members, meeting.ordersWrites);
    if (meeting.mask != 0)
        checkMask(meeting, *offers);
}

void WarpWatch::checkMask(const Meeting &meeting, const Offers &offers)
{
    const int first = std::countr_zero(meeting.members);
    const Site &site = *offers.at(first).site;
    const auto partyOf = [&](std::size_t lane) {
        return Party{m_context.firstItem + numberOf(*meeting.lanes.at(lane)),
                     offers.at(lane).site ? offers.at(lane).site->line : 0};
    };
    if (const std::uint32_t unnamed = meeting.members & ~meeting.mask) {
        addTo(m_context.incidents, {.cause = Incident::Cause::OwnLaneAbsent,
                                    .first = partyOf(std::countr_zero(unnamed)),
                                    .value = meeting.mask});
        return;
    }
    for (std::size_t lane = 0; lane < warps::laneCount && meeting.lanes.at(lane); ++lane) {
        // CUDA lets lanes meet from two sides of a branch, and OpenCL does not.
        const Site *own = offers.at(lane).site;
        const bool isThere = own ? own == &site || m_context.map.isCuda()
                                 : m_context.barriers.isExcused(numberOf(*meeting.lanes.at(lane)), site);
        if (!isThere && meeting.mask >> lane & 1) {
            addTo(m_context.incidents, {.cause = Incident::Cause::AbsentLane,
                                        .first = partyOf(first),
                                        .second = partyOf(lane),
                                        .value = meeting.mask});
            return;
        }
    }
}

void WarpWatch::read(const Site &site, std::uint16_t item, std::uint64_t lane)
{
    const Offer offer = lane < warps::laneCount ? m_lanes[item].met->at(lane) : Offer();
    m_context.definedness.load(offer.site ? offer.unsetOrigin : m_context.definedness.addIdleLane(site, lane));
    m_context.lineage.load(offer.lineage);
}

} // namespace kernelpad::tracer
