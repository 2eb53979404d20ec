#include "core/engine/JobRunner.h"

#include "core/engine/PlanExecutor.h"
#include "core/features/check/Miscompilation.h"
#include "core/engine/Studies.h"

namespace kernelpad {
namespace {

/// In Live, so that the eye can follow steps that feed each other.
constexpr std::chrono::milliseconds shortestStep(33);
/// While a slider is dragged, the next value comes within this time, and no check is begun in vain.
constexpr std::chrono::milliseconds pauseBeforeLiveCheck(100);

} // namespace

JobRunner::JobRunner(const std::filesystem::path &workerProgram, bool keepsSpare)
    : m_workers(workerProgram, keepsSpare)
    , m_preparer(workerProgram)
{}

void JobRunner::tidy()
{
    m_preparer.tidy();
    m_workers.tidy();
}

void JobRunner::study(JobRequest request, Study study, const JobContext &job)
{
    // A check that was stopped may still be in its last round. The next one that needs the simulator wakes it.
    m_preparer.simulatorWorkers().pause();
    request.feedback = {}; // What is measured is the first step.
    request.steps = 1;
    request.stepLimit = Script::noLimit;
    constexpr std::array jobs{profile, scale, tune, measureCeilings, showCompiledCode, check, replay, exportProgram};
    jobs.at(static_cast<std::size_t>(study))({m_preparer, m_workers, request, job});
}

LaunchPreparer::Built JobRunner::buildOnDevice(const JobRequest &request, const JobContext &job)
{
    m_lastRun.reset();
    if (request.checksRun)
        m_checker.buildAhead(request, job);
    else
        m_preparer.simulatorWorkers().endBuildAhead();
    try {
        return m_preparer.build(request, m_workers, job);
    } catch (const Error &) {
        m_preparer.simulatorWorkers().endBuildAhead();
        throw;
    }
}

void JobRunner::run(JobRequest request, Repetition repetition, const JobContext &job)
{
    const Outcome outcome = attempt([&] { runSteps(std::move(request), repetition == Repetition::Live, job); });
    const Status status = outcome.status;
    // A script that an assertion has ended cannot be replayed for a check.
    const bool isWrong = status == Status::Mismatch && outcome.diagnostics.empty();
    if (m_lastRun && (outcome.ok() || isWrong || status == Status::Crashed || status == Status::Timeout)) {
        m_lastRun->status = status;
    } else {
        m_lastRun.reset();
        m_preparer.simulatorWorkers().endBuildAhead();
    }
    if (!outcome.ok())
        throw Error(outcome);
}

void JobRunner::checkLastRun(const JobContext &job)
{
    const std::optional<LaunchedRun> run = std::exchange(m_lastRun, {});
    if (!run)
        return;
    job.awaitListener(); // The result is drawn first, with the processor to itself.
    job.report(m_checker.check(*run, job));
}

DeviceWorker &JobRunner::checkLiveRun(const JobContext &job)
{
    sleepUntil(std::chrono::steady_clock::now() + pauseBeforeLiveCheck, job.stop);
    throwIfStopped(job.stop);
    LaunchedRun run = *m_lastRun;
    run.isLive = true;
    job.report(m_checker.check(run, job));
    job.awaitListener();
    m_preparer.simulatorWorkers().pause();
    return m_preparer.build(run.request, m_workers, job.silenced()).worker;
}

void JobRunner::runSteps(JobRequest request, bool isLive, const JobContext &job)
{
    const LaunchPreparer::Built built = buildOnDevice(request, job);
    DeviceWorker *worker = &built.worker;
    job.report(Stage::Filling);
    for (std::uint64_t step = 1;; ++step) {
        const auto start = std::chrono::steady_clock::now();
        m_lastRun.reset();
        const PlanPtr planned =
            m_preparer.withReferences(plan(request, built.result->program, job), request,
                                    {*worker, built.result, built.source, built.identity, built.lines}, job);
        if (request.steps > 1 && !planned->feedsItself())
            fail(Status::BadInput,
                 "every step would be the same, since no output feeds an input; use --feed INPUT=OUTPUT");
        if (step == 1) {
            job.report(Stage::Running);
            job.awaitListener(); // It may let go of a large earlier result first.
        }
        if (request.checksRun)
            m_lastRun = {request, planned, built.identity};

        m_preparer.simulatorWorkers().pause();
        const auto quiet = m_workers.quiet();
        const std::string identity = built.identity + planned->identity;
        PlanExecutor::Outputs outputs = PlanExecutor(*worker, request.limits.run, job).once(*planned, isLive && step > 1);
        const RunResultPtr result = judge(planned, outputs.ran.outputs, outputs.unwritten, job.stop, outputs.ran.log);
        if (planned->script && step == 1)
            PlanExecutor(*worker, request.limits.run, job).leaveOutCompiling(*planned, outputs.ran);
        if (m_lastRun) {
            m_lastRun->lineAtRisk = lineAtRisk(request, built.result->program);
            if (m_lastRun->lineAtRisk != 0)
                m_lastRun->outputs = outputs.ran.outputs;
            m_lastRun->scriptSteps = result->scriptSteps;
            m_lastRun->seconds = double(outputs.ran.samples.front().kernel) / 1e9;
        }
        job.report(
            SampleBatch{std::move(outputs.ran.samples), outputs.ran.clock, identity, std::move(outputs.ran.timeline)});
        job.report(result);
        if (isLive && step == 1 && m_lastRun)
            worker = &checkLiveRun(job);
        if (isLive && !planned->feedsItself())
            PlanExecutor(*worker, request.limits.run, job).repeat(planned, std::move(outputs), identity);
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
