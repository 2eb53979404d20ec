#pragma once

#include "core/engine/LaunchPreparer.h"
#include "core/features/check/CheckBudget.h"
#include "core/features/check/CheckRequest.h"

namespace kernelpad {

/// A launch that is ready in the traced simulator. Each call throws, as "not checked", if that cannot take it.
class Simulation
{
public:
    /// Without `given`, the launch is the project's.
    Simulation(const CheckScope &context, const PlanPtr &given);

    const TracedLaunch &launch() const { return m_launch; }
    const PlanPtr &plan() const { return m_plan; }
    const std::vector<Diagnostic> &buildMessages() const { return m_buildMessages; }
    /// An order without a time has the request's limit.
    TraceRound run(TraceOrder order);
    /// Runs the whole launch from its inputs. No run() can follow.
    std::vector<BytesPtr> outputs();

private:
    LaunchPreparer::Built build(const CheckScope &context) const;

    CheckRequest m_request;
    const JobContext &m_job;
    DeviceWorker *m_worker = nullptr;
    PlanPtr m_plan;
    std::vector<Diagnostic> m_buildMessages;
    TracedLaunch m_launch;
};

/// Checks that launch, and reports only its progress. Once it has simulated anything, a Stop only shows in the
/// coverage. Throws if nothing of it can be simulated.
InspectionPtr checkLaunchOf(const CheckScope &context, const PlanPtr &launch, const CheckBudget &budget);

/// What a run has told of its script.
struct ScriptRun
{
    PlanPtr plan;            ///< Null for the project's.
    std::uint64_t steps = 0; ///< 0 if they are not known.
    double seconds = 0;
};

/// Checks a script's launches. It also reports its findings so far, unless it is the quick check of a run.
InspectionPtr checkScript(const CheckScope &context, const CheckBudget &budget, const ScriptRun &run = {});

} // namespace kernelpad
