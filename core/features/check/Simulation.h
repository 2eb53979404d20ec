#pragma once

#include "core/engine/LaunchPreparer.h"
#include "core/features/check/CheckBudget.h"
#include "core/features/check/CheckRequest.h"
#include "core/features/check/OtherOrders.h"

namespace kernelpad {

/// A launch that is ready in the traced simulator. Each call throws a "not checked" error if the simulator cannot run
/// the launch.
class Simulation
{
public:
    /// If `given` is null, the project's own launch is planned.
    Simulation(const CheckScope &context, const PlanPtr &given);

    const TracedLaunch &launch() const { return m_launch; }
    const PlanPtr &plan() const { return m_plan; }
    const std::vector<Diagnostic> &buildMessages() const { return m_buildMessages; }
    /// An order without a time limit gets the request's limit.
    TraceRound run(TraceOrder order);
    /// Runs the launch from its first inputs, in a seeded order. run() cannot follow.
    OrderTrial runInOrder(std::uint64_t seed, std::uint64_t instructionLimit);

private:
    LaunchPreparer::Built build(const CheckScope &context) const;

    CheckRequest m_request;
    const JobContext &m_job;
    DeviceWorker *m_worker = nullptr;
    PlanPtr m_plan;
    std::vector<Diagnostic> m_buildMessages;
    TracedLaunch m_launch;
};

/// Checks `launch`, and reports only progress. Once anything has been simulated, stopping the job does not throw and
/// only shows in the coverage. Throws if nothing of the launch can be simulated.
InspectionPtr checkLaunchOf(const CheckScope &context, const PlanPtr &launch, const CheckBudget &budget);

/// What is known about a script from an earlier run of it.
struct ScriptRun
{
    PlanPtr plan;            ///< Null to plan the project's own script.
    std::uint64_t steps = 0; ///< The number of steps; 0 if it is not known.
    double seconds = 0;
};

/// Checks a script's launches. It also reports its findings so far, unless it is the quick check of a run.
InspectionPtr checkScript(const CheckScope &context, const CheckBudget &budget, const ScriptRun &run = {});

} // namespace kernelpad
