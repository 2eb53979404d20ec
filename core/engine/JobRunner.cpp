#include "core/engine/JobRunner.h"

#include "core/engine/PlanExecutor.h"

namespace kernelpad {
namespace {

/// In Live, so that the eye can follow steps that feed each other.
constexpr std::chrono::milliseconds shortestStep(33);

/// A script that an assertion has ended has no result, and cannot be replayed.
bool tellsOfLaunch(const Outcome &outcome)
{
    return outcome.ok() || (outcome.status == Status::Mismatch && outcome.diagnostics.empty())
           || outcome.status == Status::Crashed || outcome.status == Status::Timeout;
}

} // namespace

JobRunner::JobRunner(const std::filesystem::path &workerProgram, bool keepsSpare, std::shared_ptr<PythonSession> python)
    : m_workers(workerProgram, keepsSpare)
    , m_preparer(workerProgram, std::move(python))
{}

void JobRunner::tidy()
{
    m_preparer.tidy();
    m_workers.tidy();
}

void JobRunner::build(const BuildRequest &request, const JobContext &job)
{
    m_preparer.simulatorWorkers().endBuildAhead();
    m_preparer.build(request.launch, m_workers, job, {.wantsMacros = request.wantsMacros});
}

void JobRunner::execute(const FeatureJob &featureJob, const JobContext &job)
{
    // A simulation that was stopped may still be in its last round. The next job that needs the simulator wakes it.
    m_preparer.simulatorWorkers().pause();
    featureJob(m_preparer, m_workers, job);
}

void JobRunner::run(RunRequest request, std::optional<LaunchRequest> &revised, const JobContext &job)
{
    if (request.observer)
        request.observer->beforeBuild({m_preparer, m_workers, request.launch, job});
    else
        m_preparer.simulatorWorkers().endBuildAhead();

    std::optional<LaunchedRun> last;
    const Outcome outcome = attempt([&] {
        const LaunchPreparer::Built built = m_preparer.build(request.launch, m_workers, job);
        job.report(Stage::Filling);
        job.awaitListener();
        if (revised)
            request.launch = *std::exchange(revised, {});
        runSteps(request, built, last, job);
    });
    if (last && tellsOfLaunch(outcome)) {
        last->status = outcome.status;
        request.observer->afterRun(std::move(*last));
    } else {
        m_preparer.simulatorWorkers().endBuildAhead();
    }
    if (!outcome.ok())
        throw Error(outcome);
}

void JobRunner::runSteps(RunRequest &run, const LaunchPreparer::Built &built, std::optional<LaunchedRun> &last,
                         const JobContext &job)
{
    LaunchRequest &request = run.launch;
    const bool isLive = run.repetition == Repetition::Live;
    DeviceWorker *worker = &built.worker;
    const auto executor = [&] { return PlanExecutor(*worker, request.limits.run, job); };
    for (std::uint64_t step = 1;; ++step) {
        const auto start = std::chrono::steady_clock::now();
        last.reset();
        const PlanPtr plan =
            m_preparer.withReferences(m_preparer.plan(request, built.result->program, job), request,
                                      {*worker, built.result, built.source, built.identity, built.lines}, job);
        if (request.steps > 1 && !plan->feedsItself())
            fail(Status::BadInput,
                 "every step would be the same, since no output feeds an input; use --feed INPUT=OUTPUT");
        if (step == 1) {
            job.report(Stage::Running);
            job.awaitListener(); // It may let go of a large earlier result first.
        }
        if (run.observer)
            last = {request, built.result, built.identity, plan};

        m_preparer.simulatorWorkers().pause();
        const auto quiet = m_workers.quiet();
        const std::string identity = built.identity + plan->identity;
        PlanExecutor::Outputs outputs = executor().once(*plan, isLive && step > 1);
        const RunResultPtr result = judge(plan, outputs.ran.outputs, outputs.unwritten, job.stop, outputs.ran.log);
        if (plan->script && step == 1)
            executor().leaveOutCompiling(*plan, outputs.ran);
        if (last) {
            last->scriptSteps = result->scriptSteps;
            last->seconds = double(outputs.ran.samples.front().kernel) / 1e9;
        }
        job.report(
            SampleBatch{std::move(outputs.ran.samples), outputs.ran.clock, identity, std::move(outputs.ran.timeline)});
        job.report(result);
        if (isLive && step == 1 && last) {
            run.observer->beforeRepeats({m_preparer, m_workers, request, job}, *last);
            m_preparer.simulatorWorkers().pause();
            worker = &m_preparer.build(request, m_workers, job.silenced()).worker;
        }
        if (isLive && !plan->feedsItself())
            executor().repeat(plan, std::move(outputs), identity);
        if (!isLive && !result->verdict.ok())
            throw Error(result->verdict);
        if (!isLive && step >= request.steps)
            return;

        request.feedback = result->feedback;
        job.awaitListener();
        if (isLive)
            sleepUntil(start + shortestStep, job.stop);
    }
}

} // namespace kernelpad
