#include "core/engine/Pacing.h"
#include "core/features/measure/Agreement.h"
#include "core/features/measure/MeasureRequests.h"
#include "core/features/measure/TimedLaunch.h"

namespace kernelpad {
namespace {

using namespace std::chrono_literals;

constexpr auto batchLength = 50ms;
constexpr std::size_t maxSamples = 100000;

/// An interval says nothing of slow spells that are longer than the sampling.
constexpr double shortestSampling = 0.5;

/// Of the sampling time, for each point of a scaling.
constexpr double pointShare = 0.25;

class Profiler
{
public:
    template<typename Request>
    explicit Profiler(const JobScope<Request> &context)
        : m_context{context.preparer, context.workers, context.request, context.job}
        , m_request(context.request)
        , m_targets(context.request.targets)
        , m_options(BenchOptions::parse(m_request.project.setup.bench))
        , m_pacer(context.job)
    {}

    void profile()
    {
        TimedLaunch own(m_context.preparer, m_context.workers, m_request, m_context.job);
        const RunResultPtr result = own.prepare(true);
        m_profile = {m_request.project, own.source(),     m_request.device, own.plan()->kernel,
                     own.plan()->work,  m_options.isCold, own.firstRun(),   own.runAgain()};
        m_profile.expectation = correctnessOf(*result);
        sample(own);
        for (const ComparisonTarget &target : m_targets) {
            TimeComparison &timeComparison =
                m_profile.timeComparisons.emplace_back(TimeComparison{target.label, target.version});
            timeComparison.problem = attempt([&] { compare(own, *result, target, timeComparison); });
            throwIfStopped(m_context.job.stop);
        }
        m_context.job.publish(std::make_shared<const Profile>(m_profile));
        if (const Correctness check = m_profile.correctness(); check.isWrong())
            fail(Status::Mismatch, "{}", check.message);
    }

    void scale()
    {
        m_scaling.axis = Axis::parse(m_request.project.setup.bench.vary);
        const LaunchPreparer::Built built = m_context.preparer.build(m_request, m_context.workers, m_context.job);
        const KernelInfo kernel = built.result->program.subjectOf(m_request.project.setup);
        checkVaried(kernel);

        std::vector<ComparisonTarget> lines{
            {(m_request.project.setup.script() ? "" : i18n("kernel ")) + kernel.name, m_request.project}};
        lines.insert(lines.end(), m_targets.begin(), m_targets.end());
        if (std::ranges::any_of(lines, [](const ComparisonTarget &line) { return !line.device.empty(); }))
            lines.front().label = i18n("{} on {}", kernel.name, m_request.device.name);
        for (const ComparisonTarget &line : lines)
            m_scaling.lines.push_back({line.label});
        for (const std::string &value : m_scaling.axis.values) {
            const double done = double(m_scaling.lines.front().points.size()) / double(m_scaling.axis.values.size());
            m_pacer.show(std::make_shared<const Scaling>(m_scaling),
                         {i18n("measuring {} = {}", m_scaling.axis.name, value), done});
            measurePoints(lines, value, kernel);
        }
        m_context.job.publish(std::make_shared<const Scaling>(m_scaling));
        const auto &points = m_scaling.lines.front().points;
        if (std::ranges::none_of(points, [](const Scaling::Point &point) { return point.timing.samples > 0; }))
            throw Error(points.front().outcome).within(i18n("no value of {} could be measured", m_scaling.axis.name));
    }

private:
    StopReason reasonToStop(bool isTight, std::size_t samples, double seconds, double allowed) const
    {
        if (isTight && seconds >= std::min(shortestSampling, m_options.seconds) * allowed / m_options.seconds)
            return StopReason::Tight;
        return samples >= maxSamples ? StopReason::SampleLimit
               : seconds >= allowed  ? StopReason::TimeUp
                                     : StopReason::Sampling;
    }

    void showProfile(const std::string &what, double seconds)
    {
        m_pacer.show(std::make_shared<const Profile>(m_profile), {what, std::min(1.0, seconds / m_options.seconds)});
    }

    void sample(TimedLaunch &own)
    {
        // A device raises its clock rate under load.
        if (m_profile.firstLaunch().duration() < std::uint64_t(std::chrono::nanoseconds(batchLength).count())) {
            own.sample(batchLength);
            own.forgetSamples();
        }
        for (const Stopwatch watch; m_profile.timing.stopReason == StopReason::Sampling;) {
            own.sample(batchLength);
            Timing &timing = m_profile.timing = own.timing();
            timing.stopReason = reasonToStop(timing.time.isWithin(m_options.precision), timing.samples, watch.seconds(),
                                             m_options.seconds);
            if (m_pacer.isDue() || timing.stopReason != StopReason::Sampling) {
                m_profile.samples = own.points();
                showProfile(i18n("sampling"), watch.seconds());
            }
        }
    }

    std::unique_ptr<TimedLaunch> launchFor(const ComparisonTarget &target, bool isOwn = false)
    {
        LaunchRequest request{target.project, m_request.device, m_request.limits};
        request.program = target.program;
        request.python = m_request.python;
        request.project.setup.bench.cache = m_request.project.setup.bench.cache;
        WorkerPool *workers = &m_context.workers;
        if (!target.device.empty()) {
            request.device = m_context.preparer.otherDevice(target.device, m_request.device, m_context.job);
            workers = &m_otherDevices
                           .try_emplace(request.device.address.launcher + request.device.id,
                                        m_context.preparer.workerCommand(), false)
                           .first->second;
        }
        if (!isOwn && !request.project.setup.expectations.empty() && !request.project.setup.script())
            attempt([&] { dropSiblingsExpectations(request, *workers); }); // The launch reports a failed build.
        return std::make_unique<TimedLaunch>(m_context.preparer, *workers, std::move(request), m_context.job);
    }

    /// A target from the same source may name its outputs otherwise than the kernel whose expectations it was given.
    void dropSiblingsExpectations(LaunchRequest &request, WorkerPool &workers)
    {
        const BuildResultPtr build = m_context.preparer.build(request, workers, m_context.job.silenced()).result;
        Setup &setup = request.project.setup;
        const KernelInfo &chosen = build->program.choose(setup.kernel);
        for (const KernelInfo &kernel : build->program.kernels) {
            for (const ArgumentInfo &argument : kernel.arguments) {
                if (!chosen.find(argument.name))
                    setup.expectations.erase(argument.name);
            }
        }
    }

    void compare(TimedLaunch &own, const RunResult &result, const ComparisonTarget &target,
                 TimeComparison &timeComparison)
    {
        const std::string what = i18n("comparing with ") + target.label;
        m_context.job.report(WorkProgress{what});
        const std::unique_ptr<TimedLaunch> other = launchFor(target);
        const RunResultPtr theirs = other->prepare(false, own.plan().get());
        const std::string differing = differingInput(*own.plan(), *other->plan(), true);
        timeComparison.hasSameInputs = differing.empty();
        timeComparison.outputs =
            differing.empty()
                ? compareOutputs(result, *theirs, m_options.tolerance, m_context.job.stop)
                : Correctness{Correctness::Result::Unchecked,
                              i18n("'{}' is not the same for both, so they may do different work", differing)};

        own.forgetSamples();
        StopReason reason = StopReason::Sampling;
        for (const Stopwatch watch; reason == StopReason::Sampling;) {
            for (const Stopwatch batch; batch.seconds() < std::chrono::duration<double>(batchLength).count();) {
                for (TimedLaunch *timed : shuffled<TimedLaunch *>({&own, other.get()}))
                    timed->takeTurn();
            }
            TimedLaunch::shareClock({&own, other.get()});
            timeComparison.ratio = ratioInterval(own.times(), other->times());
            if (own.sampleCount() >= fewestSamples)
                reason = reasonToStop(timeComparison.ratio.isWithin(m_options.precision), own.sampleCount(),
                                      watch.seconds(), m_options.seconds);
            timeComparison.own = own.timing(reason);
            timeComparison.other = other->timing(reason);
            if (m_pacer.isDue())
                showProfile(what, watch.seconds());
        }
    }

    void checkVaried(const KernelInfo &kernel) const
    {
        const Setup &setup = m_request.project.setup;
        const std::string &name = m_scaling.axis.name;
        if (const ArgumentInfo *argument = kernel.find(name);
            argument && !argument->isValue() && !setup.parameters.find(name))
            fail(Status::BadInput, "'{}' is not a scalar; vary the argument or the parameter that sets its size", name);
        m_scaling.axis.checkOverridable(m_request.project, &kernel);
        if (!m_scaling.axis.isUsedIn(m_request.project))
            fail(Status::BadInput, "there is no argument, parameter or define '{}' to vary{}", name,
                 suggestion(name, kernel.argumentNames()));
    }

    void measurePoints(const std::vector<ComparisonTarget> &lines, const std::string &value, const KernelInfo &kernel)
    {
        std::map<std::size_t, std::unique_ptr<TimedLaunch>> field; // By line.
        std::vector<Scaling::Point> points(lines.size(), {value});
        const auto attemptFor = [&](std::size_t line, const std::function<void()> &work) {
            if (const Outcome outcome = attempt(work); !outcome.ok()) {
                points[line].outcome = outcome;
                field.erase(line);
            }
            throwIfStopped(m_context.job.stop);
        };

        RunResultPtr first;
        std::vector<std::size_t> order;
        for (const ComparisonTarget &line : lines) {
            const std::size_t index = order.emplace_back(order.size());
            attemptFor(index, [&] {
                ComparisonTarget varied = line;
                Setup &setup = varied.project.setup;
                m_scaling.axis.apply(value, setup, &kernel);
                if (varied.program && setup.defines != line.project.setup.defines)
                    varied.program.reset(); // It has its defines built in.
                const RunResultPtr result = (field[index] = launchFor(varied, index == 0))->prepare();
                Correctness check = correctnessOf(*result);
                if (first && check.result == Correctness::Result::Unchecked
                    && differingInput(*result->plan, *first->plan, true).empty())
                    check = compareOutputs(*result, *first, m_options.tolerance, m_context.job.stop);
                points[index].outcome = check.isWrong() ? Outcome{Status::Mismatch, check.message} : Outcome();
                points[index].work = result->plan->work;
                first = index == 0 ? result : first;
            });
        }

        StopReason reason = StopReason::Sampling;
        for (const Stopwatch watch; reason == StopReason::Sampling && !field.empty();) {
            for (const std::size_t index : shuffled(order)) {
                if (field.contains(index))
                    attemptFor(index, [&] { field[index]->takeTurn(); });
            }
            const bool isTight = std::ranges::all_of(
                field, [&](const auto &entry) { return entry.second->timing().time.isWithin(m_options.precision); });
            reason = reasonToStop(isTight, 0, watch.seconds(), pointShare * m_options.seconds);
        }
        for (const auto &[index, timed] : field)
            points[index].timing = timed->timing(reason);
        for (const std::size_t index : order)
            m_scaling.lines[index].points.push_back(points[index]);
    }

    JobScope<LaunchRequest> m_context;
    const LaunchRequest &m_request;
    const std::vector<ComparisonTarget> &m_targets;
    BenchOptions m_options;
    Pacer m_pacer;
    std::shared_ptr<void> m_quiet = m_context.workers.quiet();
    std::map<std::string, WorkerPool> m_otherDevices; ///< By the device's id.
    Profile m_profile;
    Scaling m_scaling;
};

} // namespace

void execute(const JobScope<ProfileRequest> &context)
{
    Profiler(context).profile();
}

void execute(const JobScope<ScalingRequest> &context)
{
    Profiler(context).scale();
}

} // namespace kernelpad
