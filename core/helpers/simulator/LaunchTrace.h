#pragma once

#include "core/helpers/simulator/GroupTrace.h"

namespace kernelpad::tracer {

/// One trace, over all its rounds. The groups of a round run on several threads, each into a result of its own, and are
/// added up afterwards in the order that was asked for, so that the answer does not depend on the threads.
class LaunchTrace
{
public:
    LaunchTrace(const Launch &launch, const TraceOptions &options);

    /// Sets the order for the next launch only.
    void order(const TraceOrder &order)
    {
        m_order = order;
        m_isOrdered = true;
    }
    /// Returns the groups that the launch is to run. A launch without an order runs none, because it may be of another
    /// kernel, whose groups lack the arrays that this trace's map would look for. With an order that has a seed, this
    /// call runs the groups itself.
    std::vector<oclgrind::Size3> beginRound(const oclgrind::KernelInvocation &invocation);
    /// Called on the group's thread. Throws Oclgrind's own error if an earlier group has halted.
    std::unique_ptr<GroupTrace> beginGroup(const oclgrind::WorkGroup &group);
    TraceRound endRound();

private:
    Launch m_launch;
    TraceOptions m_options;
    IndexSpace m_space;
    std::uint64_t m_available; ///< The bytes of memory that were available at the start.
    TraceOrder m_order;
    bool m_isOrdered = false;
    std::optional<KernelMap> m_map;
    ReachableCode m_code;
    LaunchRaces m_races;

    std::optional<TraceRound> m_shuffled;
    std::unique_ptr<Round> m_round;
    std::unordered_map<std::uint64_t, std::size_t> m_positions; ///< Each group's position in the order.
    std::vector<GroupResult> m_results;
};

/// Oclgrind passes no state to a plugin's entry points, so they share this global.
struct PluginState
{
    bool isAttached = false;
    std::optional<LaunchTrace> trace;
};

PluginState &pluginState();

} // namespace kernelpad::tracer
