#include "core/features/check/QuickChecker.h"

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
/// While a slider is dragged, the next value comes within this time, and no check is begun in vain.
constexpr std::chrono::milliseconds pauseBeforeLiveCheck(100);

CheckBudget budgetFor(const LaunchedRun &run, bool isLive)
{
    if (run.status == Status::Crashed)
        return {Coverage::Aim::BesideRun, quickInstructions,
                std::clamp(run.request.limits.run, quickSeconds, crashSeconds), true};
    return {Coverage::Aim::BesideRun, quickInstructions * (isLive ? liveShare : 1), quickSeconds};
}

std::string keyOf(const LaunchedRun &run, bool isLive, const MemoryModel &model)
{
    const Plan &plan = *run.plan;
    const Project &project = run.request.project;
    std::vector<std::string> parts{run.buildIdentity,
                                   project.sourcePath.string(),
                                   project.source.text,
                                   plan.identity,
                                   plan.files,
                                   model.text(),
                                   format("{} {} {} {} {}", plan.step, plan.stepSerial, run.status == Status::Crashed,
                                          run.status == Status::Timeout, isLive)};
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

/// Always this machine's. Another's would cost a second connection for each run, and on a cluster a second job.
DeviceInfo localSimulator(const RunObserver::Scope &scope)
{
    return within(i18n("not checked"), [&] { return scope.preparer.tracedSimulator(scope.job.silenced()); });
}

} // namespace

QuickChecker::QuickChecker(const MemoryModel &model, std::shared_ptr<QuickCheckCache> cache)
    : m_model(model)
    , m_cache(std::move(cache))
{}

void QuickChecker::beforeBuild(const Scope &scope)
{
    const Project &project = scope.request.project;
    attempt([&] {
        const DeviceInfo device = localSimulator(scope);
        const ProgramSource program = expand(project.source.text, project.sourcePath, project.buildOptions()).program;
        // What the analyzer has to compile first can wait until the run is over, and the simulator can start meanwhile.
        const bool isDirect = project.language().targetFor(program, device) == CompileTarget::None;
        scope.preparer.simulatorWorkers().buildAhead(device, isDirect ? program : ProgramSource());
    });
}

void QuickChecker::beforeRepeats(const Scope &scope, const LaunchedRun &run)
{
    sleepUntil(std::chrono::steady_clock::now() + pauseBeforeLiveCheck, scope.job.stop);
    throwIfStopped(scope.job.stop);
    scope.job.publish(check(scope, run, true));
    scope.job.awaitListener();
}

void QuickChecker::checkEndedRun(LaunchPreparer &preparer, WorkerPool &workers, const JobContext &job)
{
    const std::optional<LaunchedRun> run = std::exchange(m_run, {});
    if (!run)
        return;
    job.awaitListener(); // The result is drawn first, with the processor to itself.
    job.publish(check({preparer, workers, run->request, job}, *run, false));
}

RunCheck QuickChecker::check(const Scope &scope, const LaunchedRun &run, bool isLive)
{
    const std::stop_token &stop = scope.job.stop;
    scope.preparer.simulatorWorkers().endBuildAhead();
    if (const Outcome lookup = attempt([&] { localSimulator(scope); }); !lookup.ok()) {
        throwIfStopped(stop);
        return {.obstacle = lookup.message};
    }
    std::string key = keyOf(run, isLive, m_model);
    if (key == m_cache->key)
        return {m_cache->check.inspection, m_cache->check.obstacle, true};

    *m_cache = {};
    RunCheck result;
    const Outcome outcome = attempt([&] { result.inspection = simulate(scope, run, isLive); });
    if (stop.stop_requested() && bytesOf(*run.plan) > mostBytesKept)
        scope.preparer.simulatorWorkers().endWorker();
    throwIfStopped(stop);
    result.obstacle = outcome.status == Status::Cancelled
                          ? i18n("not checked: the simulator took too long to get ready")
                          : outcome.message;
    *m_cache = {std::move(key), result};
    return result;
}

InspectionPtr QuickChecker::simulate(const Scope &scope, const LaunchedRun &run, bool isLive) const
{
    const JobContext &job = scope.job;
    requireQuick(run);
    const CheckBudget budget = budgetFor(run, isLive);
    // To find the step at which a script crashes, the device runs it many times, each within the request's limit.
    const double seconds = budget.seconds + (budget.seeksCrash ? run.request.limits.build : setUpSeconds);
    const TimedStop limit(job.stop, protocol::deadlineIn(seconds));
    JobContext limited = isLive ? job.silenced() : job.progressOnly();
    limited.stop = limit.token();
    const CheckRequest request{run.request, {.model = m_model}};
    const CheckScope context{scope.preparer, scope.workers, request, limited};
    InspectionPtr inspection = run.plan->script ? checkScript(context, budget, {run.plan, run.scriptSteps, run.seconds})
                                                : checkLaunchOf(context, run.plan, budget);
    // In the window, each of the earlier steps was a run with a check of its own.
    if (run.request.steps > 1 && (run.status == Status::Ok || run.status == Status::Mismatch))
        inspection = checkOtherSteps(context, inspection, run.plan->step, budget);
    // Live goes on in the same job, and should not share the memory with the simulator's copy of the buffers.
    scope.preparer.simulatorWorkers().release(0);
    if (isLive)
        attempt([&] { scope.preparer.simulatorWorkers().awaitIdle(limited); });
    return inspection;
}

void execute(const JobScope<QuickCheckRequest> &context)
{
    context.request.checker->checkEndedRun(context.preparer, context.workers, context.job);
}

} // namespace kernelpad
