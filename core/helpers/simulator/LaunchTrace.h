#pragma once

#include "core/helpers/simulator/GroupTrace.h"

namespace kernelpad::tracer {

/// One trace, over all its rounds. The groups of a round run on several threads, each into a result of its own, and are
/// added up afterwards in the order that was asked for, so that the answer does not depend on the threads.
class LaunchTrace
{
public:
    LaunchTrace(const Launch &launch, const TraceOptions &options);

    /// For the next launch only.
    void order(const TraceOrder &order)
    {
        m_order = order;
        m_isOrdered = true;
    }
    /// Returns the groups that the launch is to run. A launch that was not ordered runs none: it may be of another
    /// kernel, in whose groups this trace's map would look for arrays that they lack.
    std::vector<oclgrind::Size3> beginRound(const oclgrind::Kernel &kernel);
    /// On the group's thread. Throws Oclgrind's own error if an earlier group has halted.
    std::unique_ptr<GroupTrace> beginGroup(const oclgrind::WorkGroup &group);
    TraceRound endRound();

private:
    Launch m_launch;
    TraceOptions m_options;
    IndexSpace m_space;
    std::uint64_t m_available; ///< Bytes of memory, at the start.
    TraceOrder m_order;
    bool m_isOrdered = false;
    std::optional<KernelMap> m_map;
    ReachableCode m_code;
    LaunchRaces m_races;

    std::unique_ptr<Round> m_round;
    std::unordered_map<std::uint64_t, std::size_t> m_positions; ///< In the order, by group.
    std::vector<GroupResult> m_results;
};

/// Oclgrind gives a plugin's entry points nothing of the plugin's own, so they meet in a global.
struct PluginState
{
    bool isAttached = false;
    std::optional<LaunchTrace> trace;
};

PluginState &pluginState();

} // namespace kernelpad::tracer
