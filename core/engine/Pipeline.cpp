#include "core/engine/Pipeline.h"

#include "core/engine/DeviceChoice.h"
#include "core/engine/Launcher.h"
#include "core/project/LaunchRules.h"
#include "core/source/BuildLog.h"
#include "core/source/Outline.h"

#include <algorithm>

namespace kernelpad {
namespace {

/// In Live, so that the eye can follow steps that feed each other.
constexpr std::chrono::milliseconds shortestStep(33);

std::string summariseFailure(const BuildResult &result, const std::string &openClError)
{
    const auto errors = std::ranges::count(result.diagnostics, Severity::Error, &Diagnostic::severity);
    if (errors == 0)
        return format("the build failed with {}{}{}", openClError, result.log.empty() ? "" : ". ",
                      shortened(result.log, 300));
    const Diagnostic &first = *std::ranges::find(result.diagnostics, Severity::Error, &Diagnostic::severity);
    return format("the build failed with {}: {}{}{}", formatCount(errors, "error"), first.position(),
                  first.file.empty() ? "" : ": ", first.message);
}

/// The same plan for another device, whose macros may have made another kernel of the source.
Plan movedTo(Plan plan, const Signatures &program, const DeviceInfo &device)
{
    const KernelInfo &kernel = program.choose(plan.kernel.name);
    const auto alike = [](const ArgumentInfo &a, const ArgumentInfo &b) {
        return a.name == b.name && a.isSameKind(b) && a.element() == b.element();
    };
    if (!std::ranges::equal(kernel.arguments, plan.kernel.arguments, alike))
        fail(Status::Refused, "the kernel's arguments have other types there");
    plan.kernel = kernel;
    if (const Problem problem = checkLaunch(plan, device); !problem.outcome.ok())
        throw Error(problem.outcome);
    return plan;
}

} // namespace

Pipeline::Pipeline(const std::filesystem::path &workerProgram, bool keepsSpare)
    : m_workers(workerProgram, keepsSpare)
    , m_referenceWorkers(workerProgram, false)
    , m_types(workerProgram.parent_path() / "kernelpad-analyzer")
{}

void Pipeline::tidy()
{
    m_referenceWorkers.tidy();
    m_workers.tidy();
}

void Pipeline::listDevices(const JobContext &job)
{
    m_platforms = m_workers.listPlatforms(job.stop);
    job.report(m_platforms);
}

void Pipeline::build(const JobRequest &request, const JobContext &job)
{
    buildStage(request, m_workers, job);
}

Pipeline::Built Pipeline::buildStage(const JobRequest &request, WorkerPool &workers, const JobContext &job)
{
    // Expanded each time, since a header may have changed on disk.
    const Project &project = request.project;
    const Expansion expansion = expand(project.source.text, project.sourcePath, project.buildOptions());
    const ProgramSource &source = expansion.program;

    DeviceWorker &worker = workers.acquire(request.device, source);
    const auto result = std::make_shared<BuildResult>();
    result->reused = worker.holds(source) && !worker.isBuilding(source);
    if (!result->reused)
        job.report(Stage::Building);
    const protocol::Built &built = worker.build(source, request.limits.build, job);

    result->succeeded = built.error.empty();
    result->program = {built.kernels, source.text};
    result->sourcePath = project.sourcePath;
    result->log = built.log;
    result->diagnostics = parseBuildLog(built.log, expansion.lines);
    result->nanoseconds = built.nanoseconds;
    const Outline outline(source.text);
    std::ranges::stable_sort(result->program.kernels, {},
                             [&](const KernelInfo &kernel) { return outline.position(kernel.name); });
    m_types.resolve(result->program.kernels, source, outline, worker, request.limits.build, job);
    job.report(BuildResultPtr(result));
    if (!result->succeeded)
        fail(Status::BuildFailed, "{}", summariseFailure(*result, built.error));
    return {worker, result,
            format("{} {} {}", request.device.id, std::hash<std::string>()(source.text), source.options)};
}

PlanPtr Pipeline::plan(const JobRequest &request, const Signatures &program, const JobContext &job)
{
    const std::scoped_lock lock(m_inputsMutex);
    const TimedStop limit(job.stop, protocol::deadlineIn(request.limits.build));
    const PlanExtras extras{request.feedback, request.steps,
                            [&](const std::string &what) { return job.progressOf(what); },
                            [&](const std::string &argument, BufferPreview cells) {
                                job.report(InputPreview{argument, std::move(cells)});
                            }};
    PlanPtr plan;
    try {
        plan = std::make_shared<const Plan>(
            makePlan(request.project, program, request.device, m_inputs, limit.token(), extras));
    } catch (const Error &error) {
        if (error.status() != Status::Cancelled || job.stop.stop_requested())
            throw;
        fail(Status::Timeout,
             "the values were not worked out within the time limit of {:.3g} s. Look for a huge sum() or file, or "
             "raise the "
             "limit for builds",
             request.limits.build);
    }
    job.report(plan);
    if (!plan->problem.outcome.ok())
        throw Error(plan->problem.outcome);
    return plan;
}

PlanPtr Pipeline::withReferences(const PlanPtr &plan, const JobRequest &request, const Built &built,
                                 const JobContext &job)
{
    const auto keyOf = [&](const Reference &reference) {
        return format("{} {} {}", built.identity, plan->stepSerial, reference.plan->identity);
    };
    std::erase_if(m_references,
                  [&](const auto &run) { return std::ranges::count(plan->references, run.first, keyOf) == 0; });
    if (plan->references.empty())
        return plan;

    Plan completed = *plan;
    for (const Reference &reference : plan->references) {
        const Plan &other = *reference.plan;
        const auto indexIn = [&](const Plan &of) -> std::size_t {
            return of.find(reference.buffer) - of.arguments.data();
        };
        if (!m_references.contains(keyOf(reference))) {
            const std::string name =
                reference.device.empty() ? "kernel " + other.kernel.name : "device " + reference.device;
            auto outputs =
                within("the reference " + name, [&] { return runReference(reference, request, built, job); });
            m_references[keyOf(reference)] = std::move(outputs);
        }
        completed.arguments[indexIn(*plan)].expected =
            bufferAfter(other, indexIn(other), m_references[keyOf(reference)]);
    }
    return std::make_shared<const Plan>(std::move(completed));
}

std::vector<BytesPtr> Pipeline::runReference(const Reference &reference, JobRequest request, const Built &built,
                                             const JobContext &job)
{
    const JobContext silent{job.stop, [](const JobEvent &) {}};
    job.report(WorkProgress{"running the reference"});
    DeviceWorker *worker = &built.worker;
    Plan plan = *reference.plan;
    if (!reference.device.empty()) {
        if (m_platforms.empty())
            listDevices(silent);
        const DeviceInfo own = std::exchange(request.device, chooseDevice(m_platforms, reference.device));
        if (request.device.address == own.address)
            fail(Status::BadInput, "that is {}, on which the kernel runs anyway; choose another", own.name);
        const Built there = buildStage(request, m_referenceWorkers, silent);
        plan = movedTo(plan, there.result->program, request.device);
        worker = &there.worker;
    }
    Launcher::Outputs outputs = Launcher(*worker, request.limits.run, silent).once(plan, true);
    if (const std::uint64_t unwritten = outputs.unwritten[reference.buffer].count)
        fail(Status::BadInput, "it did not write {} of '{}', which is noinit", formatCount(unwritten, "value"),
             reference.buffer);
    job.report(WorkProgress());
    return std::move(outputs.ran.outputs);
}

void Pipeline::run(JobRequest request, Repetition repetition, const JobContext &job)
{
    const Built built = buildStage(request, m_workers, job);
    const Launcher launcher(built.worker, request.limits.run, job);
    const bool isLive = repetition == Repetition::Live;
    job.report(Stage::Filling);
    for (std::uint64_t step = 1;; ++step) {
        const auto start = std::chrono::steady_clock::now();
        const PlanPtr planned = withReferences(plan(request, built.result->program, job), request, built, job);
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
        const RunResultPtr result = judge(planned, outputs.ran.outputs, outputs.unwritten, job.stop);
        job.report(SampleBatch{std::move(outputs.ran.samples), outputs.ran.clock, identity});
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
