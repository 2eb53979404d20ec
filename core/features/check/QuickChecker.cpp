#include "core/features/check/QuickChecker.h"

#include "core/features/check/Miscompilation.h"
#include "core/features/check/StepChecker.h"

namespace kernelpad {
namespace {

/// Twice this, which is the most that is simulated whole, takes about a second on two cores.
constexpr double quickInstructions = 8'000'000;
constexpr double quickSeconds = 1.25;
/// Live takes no samples and no steps meanwhile, so it gets this share of both.
constexpr double liveShare = 0.25;
/// A run that has crashed has no result to wait for, and its cause may be in any group.
constexpr double crashSeconds = 10;
/// On top of those, for a simulator that is slow to start or to build.
constexpr double setUpSeconds = 4;
/// The simulator copies the buffers, and a copy of more would take most of the second.
constexpr std::uint64_t mostBytes = std::uint64_t{256} << 20;
/// A check that is superseded leaves its worker paused, with that copy. A larger one is not kept beside the next run's.
constexpr std::uint64_t mostBytesKept = std::uint64_t{64} << 20;

CheckBudget budgetFor(const LaunchedRun &run)
{
    if (run.status == Status::Crashed)
        return {Coverage::Aim::BesideRun, quickInstructions,
                std::clamp(run.request.limits.run, quickSeconds, crashSeconds), true};
    return {Coverage::Aim::BesideRun, quickInstructions * (run.isLive ? liveShare : 1), quickSeconds};
}

std::string keyOf(const LaunchedRun &run)
{
    const Plan &plan = *run.plan;
    const Project &project = run.request.project;
    std::vector<std::string> parts{run.program,
                                   project.sourcePath.string(),
                                   project.source.text,
                                   plan.identity,
                                   plan.files,
                                   run.request.check.model.text(),
                                   format("{} {} {} {} {}", plan.step, plan.stepSerial, run.status == Status::Crashed,
                                          run.status == Status::Timeout, run.isLive)};
    for (const PlannedArgument &argument : plan.arguments)
        parts.push_back(format("{} {} {} {} {} {}", argument.isDefault, argument.noInit, argument.feed,
                               static_cast<int>(argument.access),
                               argument.imageFormat ? argument.imageFormat->text() : "", argument.text));
    return join(parts, "\n");
}

std::uint64_t bytesOf(const Plan &plan)
{
    std::uint64_t bytes = 0;
    for (const PlannedArgument &argument : plan.arguments)
        bytes += argument.binding == Binding::Buffer ? argument.data.bytes->size() : 0;
    return bytes;
}

void requireQuick(const LaunchedRun &run)
{
    if (run.plan->script && run.status == Status::Timeout)
        fail(Status::Refused, "not checked: the script would first have to run to its time limit again");
    if (const std::uint64_t bytes = bytesOf(*run.plan); bytes > mostBytes && run.status != Status::Crashed)
        fail(Status::Refused, "not checked: the buffers hold {}, and a quick check takes at most {}",
             formatBytes(double(bytes)), formatBytes(double(mostBytes)));
}

} // namespace

QuickChecker::QuickChecker(LaunchPreparer &preparer, WorkerPool &deviceWorkers)
    : m_preparer(preparer)
    , m_deviceWorkers(deviceWorkers)
{}

/// Always this machine's. Another's would cost a second connection for each run, and on a cluster a second job.
DeviceInfo QuickChecker::simulator(const JobContext &job)
{
    return within("not checked", [&] { return m_preparer.tracedSimulator(job.silenced()); });
}

void QuickChecker::buildAhead(const JobRequest &request, const JobContext &job)
{
    const Project &project = request.project;
    attempt([&] {
        const DeviceInfo device = simulator(job);
        m_preparer.simulatorWorkers().buildAhead(
            device, expand(project.source.text, project.sourcePath, project.buildOptions()).program);
    });
}

RunCheck QuickChecker::check(const LaunchedRun &run, const JobContext &job)
{
    m_preparer.simulatorWorkers().endBuildAhead();
    if (const Outcome lookup = attempt([&] { simulator(job); }); !lookup.ok()) {
        throwIfStopped(job.stop);
        return {.obstacle = lookup.message};
    }
    std::string key = keyOf(run);
    if (key == m_lastKey)
        return {m_last.inspection, m_last.obstacle, true};

    m_lastKey.clear();
    m_last = {};
    const Outcome outcome = attempt([&] { m_last.inspection = simulate(run, job); });
    if (job.stop.stop_requested() && bytesOf(*run.plan) > mostBytesKept)
        m_preparer.simulatorWorkers().endWorker();
    throwIfStopped(job.stop);
    m_last.obstacle =
        outcome.status == Status::Cancelled ? "not checked: the simulator took too long to get ready" : outcome.message;
    m_lastKey = std::move(key);
    return m_last;
}

InspectionPtr QuickChecker::simulate(const LaunchedRun &run, const JobContext &job)
{
    requireQuick(run);
    const CheckBudget budget = budgetFor(run);
    // To find the step at which a script crashes, the device runs it many times, each within the request's limit.
    const double seconds = budget.seconds + (budget.seeksCrash ? run.request.limits.build : setUpSeconds);
    const TimedStop limit(job.stop, protocol::deadlineIn(seconds));
    const JobContext limited{limit.token(), [&](const JobEvent &event) {
                                 if (std::holds_alternative<WorkProgress>(event) && !run.isLive)
                                     job.report(event);
                             }};
    const StudyContext context{m_preparer, m_deviceWorkers, run.request, limited};
    InspectionPtr inspection = run.plan->script ? checkScript(context, budget, {run.plan, run.scriptSteps, run.seconds})
                                                : checkLaunchOf(context, run.plan, budget);
    inspection = withMiscompilation(context, run, inspection);
    // In the window, each of the earlier steps was a run with a check of its own.
    if (run.request.steps > 1 && (run.status == Status::Ok || run.status == Status::Mismatch))
        inspection = checkOtherSteps(context, inspection, run.plan->step, budget);
    // Live goes on in the same job, and should not share the memory with the simulator's copy of the buffers.
    m_preparer.simulatorWorkers().release(0);
    if (run.isLive)
        attempt([&] { m_preparer.simulatorWorkers().awaitIdle(limited); });
    return inspection;
}

} // namespace kernelpad
