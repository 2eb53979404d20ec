#pragma once

#include "core/engine/Studies.h"
#include "core/inspection/Inspection.h"

namespace kernelpad {

/// A launch that is ready in the traced simulator. Each call throws, as "not checked", if that cannot take it.
class Simulation
{
public:
    /// Without `given`, the launch is the project's.
    Simulation(const StudyContext &context, const PlanPtr &given);

    const TracedLaunch &launch() const { return m_launch; }
    const PlanPtr &plan() const { return m_plan; }
    const std::vector<Diagnostic> &buildMessages() const { return m_buildMessages; }
    TraceRound run(TraceOrder order);

private:
    Stages::Built build(const StudyContext &context) const;

    JobRequest m_request;
    const JobContext &m_job;
    DeviceWorker *m_worker = nullptr;
    PlanPtr m_plan;
    std::vector<Diagnostic> m_buildMessages;
    TracedLaunch m_launch;
};

/// Work is counted in instructions, not in seconds, so that a check covers the same groups each time. A sample ends
/// here, unless the whole launch is at most twice as much.
constexpr std::uint64_t sampledInstructions = 50'000'000;
/// What it costs the simulator to set up a work-item.
constexpr std::uint64_t itemInstructions = 50;

/// Checks one of a script's launches, and reports nothing. Throws if it is stopped, or nothing of it can be simulated.
InspectionPtr checkLaunchOf(const StudyContext &context, const PlanPtr &launch, std::uint64_t instructions);
void checkScript(const StudyContext &context);

} // namespace kernelpad
