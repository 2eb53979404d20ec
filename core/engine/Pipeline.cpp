#include "core/engine/Pipeline.h"

#include "core/source/BuildLog.h"
#include "core/source/Outline.h"

#include <condition_variable>
#include <thread>

namespace kernelpad {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds liveBatch = 50ms;
constexpr auto liveOutputInterval = 500ms;

/// A stop request that comes with another, or when the time is up.
class TimedStop
{
public:
    TimedStop(const std::stop_token &other, double seconds)
        : m_link(other, [this] { m_source.request_stop(); })
        , m_timer([this, deadline = protocol::deadlineIn(seconds)](const std::stop_token &done) {
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any().wait_until(lock, done, deadline, [] { return false; });
            m_source.request_stop();
        })
    {}

    std::stop_token token() const { return m_source.get_token(); }

private:
    std::stop_source m_source;
    std::stop_callback<std::function<void()>> m_link;
    std::jthread m_timer;
};

/// An access outside a buffer whose size nobody chose is more likely Kernelpad's mistake than the kernel's.
Error withGuessedSizes(const Error &error, const Plan &plan)
{
    Outcome outcome = error.outcome();
    for (const PlannedArgument &argument : plan.arguments) {
        if (argument.isDefault && contains(outcome.message, format(": {}[", argument.info.name)))
            outcome.message +=
                format(". The size of '{}' is only a guess from the source: {}", argument.info.name, argument.text);
    }
    return Error(outcome);
}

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

/// A kernel may write the poison's value by chance, so cells that hold it are tried again with another poison.
std::map<std::string, CellCount> findUnwritten(const Plan &plan, const std::vector<BytesPtr> &outputs,
                                               const std::function<std::vector<BytesPtr>(Launch)> &runAgain)
{
    Launch again = plan.toLaunch();
    std::vector<std::size_t> suspects;
    for (std::size_t index = 0; index < plan.arguments.size(); ++index) {
        const PlannedArgument &argument = plan.arguments[index];
        if (!argument.noInit || poisonedCells(bufferAfter(plan, index, outputs)).count == 0)
            continue;
        const auto bytes = std::make_shared<Bytes>(argument.data.bytes->span());
        std::replace(bytes->data(), bytes->data() + bytes->size(), firstPoison, secondPoison);
        again.arguments[index].bytes = bytes;
        suspects.push_back(index);
    }
    std::map<std::string, CellCount> unwritten;
    const std::vector<BytesPtr> second = suspects.empty() ? outputs : runAgain(again);
    for (const std::size_t index : suspects) {
        const Buffer other = bufferAfter(plan, index, second);
        unwritten[plan.arguments[index].info.name] =
            poisonedCells(bufferAfter(plan, index, outputs), second[index] ? &other : nullptr);
    }
    return unwritten;
}

bool sameOutputs(const std::vector<BytesPtr> &a, const std::vector<BytesPtr> &b)
{
    return std::ranges::equal(a, b, [](const BytesPtr &x, const BytesPtr &y) {
        return x && y ? std::memcmp(x->data(), y->data(), x->size()) == 0 : x == y;
    });
}

} // namespace

Pipeline::Pipeline(std::filesystem::path workerProgram, bool keepsSpare)
    : m_workers(std::move(workerProgram), keepsSpare)
{}

void Pipeline::listDevices(const JobContext &job)
{
    job.report(m_workers.listPlatforms(job.stop));
}

void Pipeline::build(const JobRequest &request, const JobContext &job)
{
    buildStage(request, job);
}

Pipeline::Built Pipeline::buildStage(const JobRequest &request, const JobContext &job)
{
    // Expanded each time, since a header may have changed on disk.
    const Project &project = request.project;
    const Expansion expansion = expand(project.source.text, project.sourcePath, project.buildOptions());
    const ProgramSource &source = expansion.program;
    DeviceWorker &worker = m_workers.acquire(request.device, source);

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

    job.report(BuildResultPtr(result));
    if (!result->succeeded)
        fail(Status::BuildFailed, "{}", summariseFailure(*result, built.error));
    return {worker, result,
            format("{} {} {}", request.device.id, std::hash<std::string>()(source.text), source.options)};
}

PlanPtr Pipeline::plan(const JobRequest &request, const Signatures &program, const JobContext &job)
{
    const std::scoped_lock lock(m_inputsMutex);
    const TimedStop limit(job.stop, request.limits.build);
    PlanPtr plan;
    try {
        plan =
            std::make_shared<const Plan>(makePlan(request.project, program, request.device, m_inputs, limit.token()));
    } catch (const Error &error) {
        if (error.status() != Status::Cancelled || job.stop.stop_requested())
            throw;
        fail(Status::Timeout,
             "the values were not worked out within the time limit of {:.3g} s. Look for a huge sum(), or raise the "
             "limit for builds",
             request.limits.build);
    }
    job.report(plan);
    if (!plan->problem.outcome.ok())
        throw Error(plan->problem.outcome);
    return plan;
}

void Pipeline::run(const JobRequest &request, Repetition repetition, const JobContext &job)
{
    const Built built = buildStage(request, job);
    job.report(Stage::Filling);
    const PlanPtr planned = plan(request, built.result->program, job);

    job.report(Stage::Running);
    const auto quiet = m_workers.quiet();
    const double seconds = request.limits.run;
    const auto reportTimes = [&](protocol::Ran &ran) {
        job.report(SampleBatch{std::move(ran.samples), ran.clock, built.identity + planned->identity});
    };
    protocol::Ran shown;
    try {
        shown = built.worker.run({planned->toLaunch()}, seconds, job);
    } catch (const Error &error) {
        throw withGuessedSizes(error, *planned);
    }
    const auto unwritten = findUnwritten(*planned, shown.outputs, [&](Launch launch) {
        return built.worker.run({.launch = std::move(launch), .quiet = true}, seconds, job).outputs;
    });
    const RunResultPtr result = judge(planned, shown.outputs, unwritten, job.stop);
    reportTimes(shown);
    job.report(result);
    if (repetition == Repetition::Once && !result->verdict.ok())
        throw Error(result->verdict);
    if (repetition == Repetition::Once)
        return;

    protocol::Ran ran = built.worker.run({.launch = planned->toLaunch(), .keep = true, .quiet = true}, seconds, job);
    for (auto lastOutputs = std::chrono::steady_clock::now();;) {
        reportTimes(ran);
        if (!ran.outputs.empty()) {
            // They differ only if the kernel has a race, or reads what it should not.
            if (!sameOutputs(ran.outputs, shown.outputs)) {
                shown.outputs = std::move(ran.outputs);
                job.report(judge(planned, shown.outputs, unwritten, job.stop));
            }
            lastOutputs = std::chrono::steady_clock::now();
        }
        const bool wantOutputs = std::chrono::steady_clock::now() - lastOutputs > liveOutputInterval;
        ran = built.worker.repeat({liveBatch.count(), wantOutputs}, seconds, job);
    }
}

} // namespace kernelpad
