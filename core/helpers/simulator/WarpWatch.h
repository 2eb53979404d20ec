#pragma once

#include "core/helpers/simulator/Barriers.h"
#include "core/helpers/simulator/Definedness.h"
#include "core/helpers/simulator/Lineage.h"
#include "core/helpers/simulator/Ordering.h"
#include "core/helpers/simulator/Warps.h"

namespace kernelpad::tracer {

/// Finds the faults in the meetings of one group's warps. It also carries what is known of a value, such as that it is
/// unset, from the lane that offers it to the lanes that read it.
class WarpWatch
{
public:
    /// Everything that this refers to must outlive the watch.
    struct Context
    {
        const KernelMap &map;
        const IndexSpace &space;
        std::uint64_t firstItem;
        const Barriers &barriers;
        Definedness &definedness;
        Lineage &lineage;
        Ordering &ordering;
        std::vector<Incident> &incidents;
    };

    explicit WarpWatch(const Context &context)
        : m_context(context)
    {}

    void offer(const Site &site, std::uint16_t item);
    void meet(const Meeting &meeting);
    /// The site calls warps::offerOf.
    void read(const Site &site, std::uint16_t item, std::uint64_t lane);

private:
    struct Offer
    {
        const Site *site = nullptr; ///< Null for a lane that took no part.
        std::uint32_t unsetOrigin = 0;
        Lineage::Origin lineage;
    };
    using Offers = std::array<Offer, warps::laneCount>;
    struct Lane
    {
        Offer offer;
        std::shared_ptr<const Offers> met; ///< The offers of its last meeting.
    };

    std::uint16_t numberOf(const oclgrind::WorkItem &workItem) const;
    void checkMask(const Meeting &meeting, const Offers &offers);

    Context m_context;
    std::vector<Lane> m_lanes; ///< By work-item. Empty until the first offer.
};

} // namespace kernelpad::tracer
