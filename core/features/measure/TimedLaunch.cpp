#include "core/features/measure/TimedLaunch.h"

#include "core/engine/PlanExecutor.h"
#include "core/features/measure/Agreement.h"

namespace kernelpad {
namespace {

using namespace std::chrono_literals;

constexpr auto turnLength = 1ms;

/// A longer kernel hardly notices what the one before it left in the caches.
constexpr std::chrono::nanoseconds longestToWarmUp = 5ms;

PlanPtr withExpectedOf(const Plan &like, Plan plan)
{
    for (const Reference &reference : plan.references) {
        const PlannedArgument *known = like.find(reference.buffer);
        if (!known || !known->expected)
            return {};
        plan.arguments[plan.find(reference.buffer) - plan.arguments.data()].expected = known->expected;
    }
    return std::make_shared<const Plan>(std::move(plan));
}

/// The request with what `like` has inferred in the place of what `own` has. Nothing if the two agree on all of that.
std::optional<LaunchRequest> withInferredValuesOf(const Plan &like, const Plan &own, LaunchRequest request)
{
    bool differs = false;
    for (const PlannedArgument &argument : own.arguments) {
        const PlannedArgument *other = like.find(argument.info.name);
        if (other && argument.isDefault && other->isDefault && argument.binding != Binding::Local
            && argument.info.isSameKind(other->info)) {
            request.project.setup.arguments[argument.info.name].value = other->text;
            differs = differs || argument.text != other->text;
        }
    }
    return differs ? std::optional(std::move(request)) : std::nullopt;
}

} // namespace

TimedLaunch::TimedLaunch(LaunchPreparer &preparer, WorkerPool &workers, LaunchRequest request, const JobContext &job)
    : m_preparer(preparer)
    , m_workers(&workers)
    , m_request(std::move(request))
    , m_job(job)
    , m_silent(job.silenced())
    , m_isCold(BenchOptions::parse(m_request.project.setup.bench).isCold)
    , m_slot(newSlot())
{}

TimedLaunch::~TimedLaunch()
{
    m_workers->release(m_slot);
}

void TimedLaunch::makePlan(bool isShown, const Plan *like)
{
    const JobContext &job = isShown ? m_job : m_silent;
    const LaunchPreparer::Built built = isShown ? m_preparer.build(m_request, *m_workers, job) : buildUnseen();
    m_build = built.result;
    m_source = built.source;
    m_precompiled = built.worker.precompiled();
    job.report(Stage::Filling);
    PlanPtr planned = m_preparer.plan(m_request, m_build->program, job);
    // Inferred sizes follow the kernel's cost, but outputs and times can be compared only on the same problem.
    if (const auto alike = like ? withInferredValuesOf(*like, *planned, m_request) : std::nullopt) {
        attempt([&] {
            const PlanPtr same = m_preparer.plan(*alike, m_build->program, m_silent);
            if (std::ranges::count(same->arguments, Doubt::TooShort, &PlannedArgument::doubt) == 0)
                planned = same;
        });
        throwIfStopped(job.stop);
    }
    if (!planned->workProblem.ok())
        throw Error(planned->workProblem);
    if (like && !planned->references.empty() && differingInput(*planned, *like, true).empty())
        m_plan = withExpectedOf(*like, *planned);
    if (!m_plan)
        m_plan = m_preparer.withReferences(planned, m_request, built, job);
}

/// Its log is shown nowhere, so a failure is its first error, in few enough words for a table.
LaunchPreparer::Built TimedLaunch::buildUnseen()
{
    std::vector<Diagnostic> diagnostics;
    const auto listen = [&](const JobEvent &event) {
        if (const auto *result = std::get_if<BuildResultPtr>(&event))
            diagnostics = (*result)->diagnostics;
    };
    try {
        return m_preparer.build(m_request, *m_workers, {m_job.stop, listen});
    } catch (const Error &error) {
        const auto first = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
        if (error.status() != Status::BuildFailed || first == diagnostics.end() || first->line == 0)
            throw;
        fail(Status::BuildFailed, "{}:{}: {}", std::filesystem::path(first->file).filename().string(), first->line,
             first->message);
    }
}

RunResultPtr TimedLaunch::prepare(bool isShown, const Plan *like)
{
    if (!m_plan)
        makePlan(isShown, like);
    const JobContext &job = isShown ? m_job : m_silent;
    job.report(Stage::Running);
    PlanExecutor::Outputs outputs =
        PlanExecutor(builtWorker(), m_request.limits.run, job).once(*m_plan, !isShown, m_slot);
    m_firstRun = std::move(outputs.ran.timeline);
    m_clock = outputs.ran.clock;
    m_latestTime = outputs.ran.samples.front().kernel;
    RunResultPtr result = judge(m_plan, outputs.ran.outputs, outputs.unwritten, job.stop, outputs.ran.log);
    job.report(result);
    return result;
}

void TimedLaunch::moveTo(WorkerPool &workers)
{
    if (m_workers != &workers)
        std::exchange(m_workers, &workers)->release(m_slot);
    loadedWorker();
}

DeviceWorker &TimedLaunch::builtWorker()
{
    DeviceWorker &worker = m_workers->acquire(m_request.device, m_source);
    if (const std::string &error = worker.build(m_source, m_precompiled, m_request.limits.build, m_silent).error;
        !error.empty())
        fail(Status::BuildFailed, "building it again failed with {}", error);
    return worker;
}

DeviceWorker &TimedLaunch::loadedWorker()
{
    if (DeviceWorker &worker = m_workers->acquire(m_request.device, m_source); worker.keeps(m_slot))
        return worker;
    DeviceWorker &worker = builtWorker();
    PlanExecutor(worker, m_request.limits.run, m_silent).once(*m_plan, true, m_slot);
    return worker;
}

Timeline TimedLaunch::runAgain()
{
    return loadedWorker().repeat({.wantOutputs = true, .slot = m_slot}, m_request.limits.run, m_silent).timeline;
}

std::vector<LaunchTime> TimedLaunch::time(std::chrono::nanoseconds duration, bool warmsUp)
{
    const protocol::Time request{m_slot, static_cast<std::uint64_t>(duration.count()), m_isCold, warmsUp};
    std::vector<LaunchTime> launches = loadedWorker().time(request, m_request.limits, m_silent).launches;
    m_latestTime = launches.back().host;
    return launches;
}

void TimedLaunch::sample(std::chrono::nanoseconds duration)
{
    std::ranges::copy(time(duration, false), std::back_inserter(m_launches));
}

void TimedLaunch::takeTurn()
{
    std::vector<LaunchTime> launches =
        time(turnLength, !m_isCold && std::cmp_less(m_latestTime, longestToWarmUp.count()));
    std::ranges::sort(launches, {}, m_clock == Clock::Device ? &LaunchTime::device : &LaunchTime::host);
    m_launches.push_back(launches[(launches.size() - 1) / 2]);
}

void TimedLaunch::shareClock(const std::vector<TimedLaunch *> &launches)
{
    const bool anyOnHost = std::ranges::count(launches, Clock::Host, &TimedLaunch::clock) > 0;
    for (TimedLaunch *timed : launches)
        timed->m_isOnHost = anyOnHost;
}

void TimedLaunch::forgetSamples()
{
    m_launches.clear();
    m_isOnHost = false;
}

std::vector<double> TimedLaunch::times() const
{
    const bool onDevice = clock() == Clock::Device;
    std::vector<double> times;
    times.reserve(m_launches.size());
    for (const LaunchTime &launch : m_launches)
        times.push_back(double(onDevice ? launch.device : launch.host));
    return times;
}

std::vector<Profile::Point> TimedLaunch::points() const
{
    std::vector<Profile::Point> points;
    for (const double time : times())
        points.push_back({double(m_launches[points.size()].at - m_launches.front().at), time});
    return points;
}

Timing TimedLaunch::timing(StopReason reason) const
{
    return {medianInterval(times()), m_launches.size(), reason, clock()};
}

} // namespace kernelpad
