#include "core/engine/Pipeline.h"

#include "core/engine/Launcher.h"
#include "core/engine/Studies.h"

namespace kernelpad {
namespace {

/// In Live, so that the eye can follow steps that feed each other.
constexpr std::chrono::milliseconds shortestStep(33);

} // namespace

Pipeline::Pipeline(const std::filesystem::path &workerProgram, bool keepsSpare)
    : m_workers(workerProgram, keepsSpare)
    , m_stages(workerProgram)
{}

void Pipeline::tidy()
{
    m_stages.tidy();
    m_workers.tidy();
}

void Pipeline::study(JobRequest request, Study study, const JobContext &job)
{
    request.feedback = {}; // What is measured is the first step.
    request.steps = 1;
    request.stepLimit = Script::noLimit;
    constexpr std::array jobs{profile, scale, tune, measureCeilings, showCompiledCode, check, replay, exportProgram};
    jobs.at(static_cast<std::size_t>(study))({m_stages, m_workers, request, job});
}

void Pipeline::run(JobRequest request, Repetition repetition, const JobContext &job)
{
    const Stages::Built built = m_stages.build(request, m_workers, job);
    const Launcher launcher(built.worker, request.limits.run, job);
    const bool isLive = repetition == Repetition::Live;
    job.report(Stage::Filling);
    for (std::uint64_t step = 1;; ++step) {
        const auto start = std::chrono::steady_clock::now();
        const PlanPtr planned = m_stages.withReferences(plan(request, built.result->program, job), request, built, job);
        if (request.steps > 1 && !planned->feedsItself())
            fail(Status::BadInput,
                 "every step would be the same, since no output feeds an input; use --feed INPUT=OUTPUT");
        if (step == 1) {
            job.report(Stage::Running);
            job.awaitListener(); // It may let go of a large earlier result first.
        }

        const auto quiet = m_workers.quiet();
        const std::string identity = built.identity + planned->identity;
        Launcher::Outputs outputs = launcher.once(*planned, isLive && step > 1);
        const RunResultPtr result = judge(planned, outputs.ran.outputs, outputs.unwritten, job.stop, outputs.ran.log);
        job.report(
            SampleBatch{std::move(outputs.ran.samples), outputs.ran.clock, identity, std::move(outputs.ran.timeline)});
        job.report(result);
        if (isLive && !planned->feedsItself())
            launcher.repeat(planned, std::move(outputs), identity);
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
