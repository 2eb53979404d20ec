#include "core/engine/LaunchPreparer.h"
#include "core/engine/Pacing.h"
#include "core/features/check/CheckRequest.h"
#include "core/features/check/GroupSampler.h"
#include "core/features/check/Replay.h"
#include "core/features/check/StepChecker.h"

#include <thread>

namespace kernelpad {

namespace {

/// For each core, between two reports.
constexpr double roundInstructions = 4'000'000;
/// A quick check is often superseded, and its worker is only kept if the round then ends soon.
constexpr double quickRoundInstructions = 1'000'000;
/// For each of the other orders, in a check and in a quick one.
constexpr std::uint64_t orderInstructions = 8'000'000;
constexpr std::uint64_t quickOrderInstructions = 300'000;
/// Between two snapshots that have the same findings. The inspector redraws for each, and may be in use.
constexpr double snapshotSeconds = 1;

class Checker
{
public:
    Checker(const CheckScope &context, const PlanPtr &given, const CheckBudget &budget)
        : m_job(context.job)
        , m_options(context.request.check)
        , m_budget(budget)
        , m_simulation(context, given)
        , m_space(m_simulation.launch().space)
        , m_sampler(m_space)
        , m_coverage{.aim = budget.aim}
    {}

    /// Once it has simulated anything, a Stop only shows in the coverage.
    InspectionPtr run()
    {
        using End = Coverage::End;
        const Outcome outcome = attempt([&] {
            for (Stopwatch sinceReport; m_coverage.end == End::Running;) {
                if (m_all.groups == 0 || sinceReport.seconds() > 0.15) {
                    report();
                    sinceReport = {};
                }
                simulateRound();
            }
            tryOtherOrders();
        });
        if (!outcome.ok() && outcome.status != Status::Cancelled) {
            m_coverage.halt = {.cause = Halt::Cause::Unsupported, .text = outcome.message};
            m_coverage.end = End::Halted;
        } else if (!outcome.ok()) {
            m_coverage.end = End::Stopped;
        }
        if (!outcome.ok() && m_all.groups == 0)
            throw Error(outcome).within(i18n("not checked"));

        Inspection inspection = snapshot();
        inspection.provenance = Provenance(std::move(m_writes), inspection.launch, inspection.isWhole());
        noteUnwritten(inspection);
        return std::make_shared<const Inspection>(std::move(inspection));
    }

private:
    void report()
    {
        if (m_all.groups > 0
            && (m_incidents.size() != m_incidentsReported || m_sinceSnapshot.seconds() > snapshotSeconds)) {
            m_job.publish(std::make_shared<const Inspection>(snapshot()));
            m_incidentsReported = m_incidents.size();
            m_sinceSnapshot = {};
        }
        const double ofTime = m_options.groups > 0 ? 0 : std::min(1.0, m_watch.seconds() / m_budget.seconds);
        m_job.report(WorkProgress{
            i18n("checking: {} of {} simulated", formatCount(m_all.groups), formatCount(m_space.groupCount(), "group")),
            std::max(ofTime, double(m_all.groups) / double(target()))});
        m_job.awaitListener(); // Or a slow window would fall ever further behind.
    }

    /// Races are found in any order of the work-items. But atomics never race, so only another order shows what they
    /// hide.
    void tryOtherOrders()
    {
        const TracedLaunch &launch = m_simulation.launch();
        if (!m_coverage.code.hasAtomics || m_budget.aim == Coverage::Aim::Sample
            || m_coverage.end == Coverage::End::Halted || !findingsOf(m_incidents, launch).empty())
            return;
        // A variable at program scope keeps its value, so runs differ anyway.
        const bool hasState = std::ranges::any_of(launch.objects, [](const TracedObject &object) {
            return object.space == AddressSpace::Global && !object.isArgument && !object.name.empty();
        });
        const bool isQuick = m_budget.cutsGroupsShort();
        std::optional<protocol::Ran> first;
        for (std::uint64_t seed = 1; seed <= (isQuick ? 1 : orderCount) && m_notes.empty(); ++seed) {
            OrderTrial trial = m_simulation.runInOrder(seed, isQuick ? quickOrderInstructions : orderInstructions);
            for (const protocol::Traced &traced : trial.launches) {
                for (const Incident &incident : traced.round.incidents)
                    addTo(m_incidents, incident);
            }
            if (!trial.launches.empty() || !trial.ran || hasState)
                return;
            if (first)
                m_notes = differencesBetween(*first, *trial.ran, *m_simulation.plan());
            else
                first = std::move(trial.ran);
        }
    }

    static void noteUnwritten(Inspection &inspection)
    {
        for (std::uint32_t object = 0; const PlannedArgument &argument : inspection.plan->arguments) {
            const bool isOutput = argument.noInit && argument.binding == Binding::Buffer && inspection.isWhole();
            const std::uint64_t unwritten = !isOutput ? 0
                                            : inspection.provenance.isWritten(object)
                                                ? inspection.provenance.marksOf(object).count(CellMarks::Nobody)
                                                : argument.data.valueCount();
            if (unwritten > 0)
                inspection.notes.push_back(i18n("no work-item writes {} of the {} of '{}', which is noinit",
                                                formatCount(unwritten),
                                                formatCount(argument.data.valueCount(), "value"), argument.info.name));
            ++object;
        }
    }

    double workOfGroup() const
    {
        const Tally &like = m_typical.groups > 0 ? m_typical : m_all;
        return double(like.instructions) / double(std::max<std::uint64_t>(1, like.groups))
               + double(itemInstructions * m_space.groupSize());
    }

    /// How many groups to simulate in all, by what is known so far.
    std::uint64_t target() const
    {
        const std::uint64_t total = m_space.groupCount();
        if (m_options.groups > 0)
            return std::min(m_options.groups, total);
        const double affordable = m_budget.instructions / workOfGroup();
        return m_budget.seeksCrash || double(total) <= 2 * affordable
                   ? total
                   : std::min(total, std::max<std::uint64_t>(2, static_cast<std::uint64_t>(affordable)));
    }

    void simulateRound()
    {
        // A round grows slowly, since the groups so far may have had less to do than the next.
        const std::uint64_t cores = std::max(1U, std::thread::hardware_concurrency());
        const double instructions = m_budget.cutsGroupsShort() ? quickRoundInstructions : roundInstructions;
        const auto forEachCore = std::clamp<std::uint64_t>(static_cast<std::uint64_t>(instructions / workOfGroup()), 1,
                                                           1 + 2 * m_typical.groups);
        const bool isTypical = !m_sampler.isAtEdges();
        const std::vector<std::uint64_t> groups =
            m_sampler.next(std::min(cores * forEachCore, target() - m_all.groups));
        const Stopwatch roundWatch;
        TraceRound round = m_simulation.run(orderFor(groups));

        m_all.add(round.tally);
        if (isTypical)
            m_typical.add(round.tally);
        m_coverage.groups.insert(m_coverage.groups.end(), groups.begin(),
                                 groups.begin() + static_cast<std::ptrdiff_t>(round.tally.groups));
        for (const Incident &incident : round.incidents)
            addTo(m_incidents, incident);
        m_writes.insert(m_writes.end(), round.writes.begin(), round.writes.end());
        m_budget.seeksCrash =
            m_budget.seeksCrash
            && std::ranges::none_of(findingsOf(m_incidents, m_simulation.launch()), &Finding::canCrash);
        m_coverage.halt = round.halt;
        m_coverage.code = std::move(round.code);
        m_coverage.end = endAfter(round, roundWatch.seconds() / double(forEachCore));
    }

    TraceOrder orderFor(std::vector<std::uint64_t> groups) const
    {
        TraceOrder order{std::move(groups)};
        if (m_budget.cutsGroupsShort()) {
            order.seconds = std::max(0.001, m_budget.seconds - m_watch.seconds());
            if (!m_budget.seeksCrash)
                order.groupInstructions = static_cast<std::uint64_t>(m_budget.instructions);
        }
        return order;
    }

    /// Running, if there is to be another round. That would take at least `groupSeconds`.
    Coverage::End endAfter(const TraceRound &round, double groupSeconds) const
    {
        using End = Coverage::End;
        const Halt::Cause cause = round.halt.cause;
        if (m_budget.cutsGroupsShort() && (cause == Halt::Cause::Time || cause == Halt::Cause::Length))
            return cause == Halt::Cause::Time ? End::OutOfTime : End::Sampled;
        if (cause != Halt::Cause::None)
            return End::Halted;
        if (m_all.groups == m_space.groupCount())
            return End::Whole;
        if (m_all.groups >= target())
            return End::Sampled;
        if (m_options.groups == 0 && m_all.groups > 1 && m_watch.seconds() + groupSeconds > m_budget.seconds)
            return End::OutOfTime;
        const bool isFull = round.memoryHeld + m_writes.size() * sizeof(Written) > m_options.memoryCap / 2;
        return isFull ? End::MemoryCap : End::Running;
    }

    Inspection snapshot() const
    {
        const TracedLaunch &launch = m_simulation.launch();
        Inspection inspection{launch, m_coverage, findingsOf(m_incidents, launch),
                              scaledUp(m_all, m_typical, m_space.groupCount())};
        std::ranges::sort(inspection.coverage.groups);
        inspection.warnings = warningsOf(m_incidents, launch);
        inspection.notes = m_notes;
        inspection.plan = m_simulation.plan();
        inspection.buildMessages = m_simulation.buildMessages();
        const Plan &plan = *m_simulation.plan();
        for (Finding &finding : inspection.findings) {
            const Incident &example = finding.example;
            using Cause = Incident::Cause;
            if (example.cause == Cause::ImageUse || example.cause == Cause::NoWait || example.cause == Cause::SpinLock)
                continue; // No size or value has a part in these.
            const bool isLocal =
                example.object < launch.objects.size() && launch.objects[example.object].space == AddressSpace::Local;
            const bool isOutside = finding.kind == Finding::Kind::OutOfBounds && example.object < plan.arguments.size();
            finding.message.insert(0, plan.premiseOf(isOutside ? finding.argument : "", example.first.line,
                                                     isLocal || finding.kind == Finding::Kind::BarrierDivergence));
        }
        if (plan.range.local.empty())
            inspection.notes.push_back(
                i18n("the driver chooses the local size, and the simulator took {}", m_space.text(m_space.local)));
        if (plan.step > 1)
            inspection.notes.push_back(
                i18n("this is step {}, whose inputs are the device's outputs from the previous step",
                     formatCount(plan.step)));
        return inspection;
    }

    const JobContext &m_job;
    CheckOptions m_options;
    CheckBudget m_budget;
    Simulation m_simulation;
    IndexSpace m_space;
    GroupSampler m_sampler;
    Stopwatch m_watch;
    Stopwatch m_sinceSnapshot;
    std::size_t m_incidentsReported = SIZE_MAX;

    Coverage m_coverage;
    Tally m_all;
    Tally m_typical; ///< Without the edge cases.
    std::vector<Incident> m_incidents;
    std::vector<Written> m_writes;
    std::vector<std::string> m_notes;
};

InspectionPtr checkKernel(const CheckScope &context, CheckBudget budget)
{
    const CheckOptions &options = context.request.check;
    CheckBudget ofFirst = budget;
    ofFirst.seconds /= double(std::max<std::uint64_t>(1, options.steps));
    Checker checker(context, nullptr, ofFirst);
    const Stopwatch watch;
    InspectionPtr first = checker.run();
    if (options.steps > 1 && !first->plan->feedsItself())
        fail(Status::BadInput, "every step would be the same, since no output feeds an input; use --feed INPUT=OUTPUT");
    budget.seconds -= watch.seconds();
    return options.isSample ? first : checkOtherSteps(context, first, options.steps, budget);
}

} // namespace

InspectionPtr checkLaunchOf(const CheckScope &context, const PlanPtr &launch, const CheckBudget &budget)
{
    const JobContext progressOnly = context.job.progressOnly();
    return Checker({context.preparer, context.workers, context.request, progressOnly}, launch, budget).run();
}

void execute(const CheckScope &context)
{
    context.job.report(WorkProgress{i18n("building for the simulator")});
    const CheckBudget budget = CheckBudget::of(context.request);
    const InspectionPtr inspection =
        context.request.project.setup.script() ? checkScript(context, budget) : checkKernel(context, budget);
    context.job.publish(inspection);
    throwIfStopped(context.job.stop);
    if (const Outcome outcome = inspection->outcome(); !outcome.ok())
        throw Error(outcome);
}

void execute(const JobScope<ReplayRequest> &context)
{
    Simulation simulation({context.preparer, context.workers, context.request, context.job},
                          context.request.check.plan);
    const IndexSpace space = simulation.launch().space;
    const std::uint64_t item = context.request.check.item;
    if (item >= space.itemCount())
        fail(Status::BadInput, "the launch has only {}", formatCount(space.itemCount(), "work-item"));
    context.job.report(WorkProgress{i18n("replaying ") + space.nameOf(item)});
    TraceRound round = simulation.run({.groups = {item / space.groupSize()}, .records = true, .item = item});
    if (round.recording.steps.empty())
        fail(Status::Refused, "{}", simulation.launch().explain(round.halt));
    context.job.publish(
        std::make_shared<const Replay>(Replay{simulation.launch(), item, std::move(round.recording), round.halt}));
}

} // namespace kernelpad
