#include "core/base/Translation.h"
#include "core/engine/Pacing.h"
#include "core/engine/PlanExecutor.h"
#include "core/features/check/GroupSampler.h"
#include "core/features/check/Simulation.h"
#include "core/project/Scripts.h"

#include <numeric>
#include <set>

namespace kernelpad {
namespace {

/// Whether the steps so far have left some of a `noinit` buffer unwritten. A step may well have written the poison's
/// own value to a small type, so such a buffer must be untouched.
bool hasUnwrittenCells(const Buffer &buffer)
{
    const bool hasSmallType =
        std::ranges::any_of(buffer.type.lanes, [](const auto &lane) { return sizeOf(lane.type) < 4; });
    return poisonedCells(buffer).count >= (hasSmallType ? buffer.valueCount() : 1);
}

/// What it costs to fetch a launch's inputs and to set it up, as instructions.
constexpr std::uint64_t launchInstructions = 500'000;
/// Beyond these, a launch is kept for the inspector only if it is the first from its line or has a new finding.
constexpr std::size_t mostKept = 200;
constexpr std::uint64_t mostLaunchBytesKept = std::uint64_t{256} << 20;
/// How far, and how patiently, the step is looked for at which a script fails.
constexpr std::uint64_t farthestCrash = 1 << 16;
constexpr std::uint64_t farthestHang = 64;
constexpr double probeSeconds = 3;
/// A quick check runs the script again on the device only as far as it comes in this share of the check's time.
constexpr double rerunShare = 0.1;
constexpr double scriptSnapshotSeconds = 1;

/// The chosen device runs the script up to a launch, and the simulator checks that launch from there. So a sample of
/// its groups spoils no later launch's inputs.
class ScriptChecker
{
public:
    ScriptChecker(const CheckScope &context, const CheckBudget &budget, ScriptRun run)
        : m_context(context)
        , m_job(context.job)
        , m_silent(m_job.silenced())
        , m_budget(budget)
        , m_run(std::move(run))
        , m_plan(m_run.plan)
    {
        within(i18n("not checked"), [&] { context.preparer.tracedSimulator(m_silent, context.request.device); });
        if (!m_plan)
            m_plan = context.preparer.plan(
                context.request, context.preparer.build(context.request, context.workers, m_job).result->program,
                m_silent);
    }

    InspectionPtr run()
    {
        using End = Coverage::End;
        m_job.report(WorkProgress{i18n("running the script on the device")});
        recordSteps();
        const std::vector<std::uint64_t> order = chooseOrder();
        if (order.empty())
            throw Error(m_check.failure.ok() ? Outcome{Status::Refused, i18n("the script launches no kernel")}
                                             : m_check.failure)
                .within(i18n("not checked"));

        m_watch = {};
        const Outcome outcome = attempt([&] {
            for (std::size_t index = 0; index < order.size() && !m_isHalted && canAfford(index); ++index) {
                report(index, order.size());
                checkStep(order[index], index < m_needed, budgetFor(index));
            }
        });
        if (m_check.launches.empty())
            throw Error(outcome.ok()
                            ? Outcome{Status::Refused, i18n("not checked: the script took a different path each time")}
                            : outcome);
        if (!outcome.ok() && outcome.status != Status::Cancelled)
            m_check.failure = outcome;
        return summarise(!m_check.failure.ok()                       ? End::Halted
                         : m_check.wholeCount == m_check.launchCount ? End::Whole
                         : outcome.status == Status::Cancelled       ? End::Stopped
                                                                     : End::Sampled);
    }

private:
    using Site = std::pair<int, std::uint32_t>; ///< A line of the script, and a kernel.

    static Site siteOf(const ScriptStep &step) { return {step.line, step.kernel}; }

    /// `index` is in the order of checking.
    bool canAfford(std::size_t index) const
    {
        const bool hasTime = m_watch.seconds() < m_budget.seconds;
        if (index < m_needed)
            return hasTime || index == 0 || !m_budget.cutsGroupsShort();
        return hasTime && double(m_instructions) <= 2 * m_budget.instructions;
    }

    /// The launches that are always checked share the time, so that a large one does not leave the others none.
    CheckBudget budgetFor(std::size_t index) const
    {
        CheckBudget budget = m_budget;
        budget.instructions /= double(std::min<std::size_t>(m_needed, 10));
        budget.seconds -= m_watch.seconds();
        if (index < m_needed && !budget.cutsGroupsShort())
            budget.seconds /= double(m_needed - index);
        budget.seeksCrash = budget.seeksCrash && index == 0;
        return budget;
    }

    void report(std::size_t done, std::size_t total)
    {
        const bool isDue = m_findings.size() != m_findingsReported || m_sinceSnapshot.seconds() > scriptSnapshotSeconds;
        if (isDue && !m_check.launches.empty() && m_budget.aim != Coverage::Aim::BesideRun) {
            m_job.publish(summarise(Coverage::End::Running));
            m_job.awaitListener();
            m_findingsReported = m_findings.size();
            m_sinceSnapshot = {};
        }
        const double spent =
            std::max(double(m_instructions) / (2 * m_budget.instructions), m_watch.seconds() / m_budget.seconds);
        m_job.report(WorkProgress{
            i18n("checking: {} of {} launches simulated", formatCount(done), formatCount(m_check.launchCount)),
            std::clamp(spent, double(done) / double(total), 1.0)});
    }

    protocol::Ran runTo(std::uint64_t step, bool listsSteps, double seconds) const
    {
        DeviceWorker &worker = m_context.preparer.build(m_context.request, m_context.workers, m_silent).worker;
        return PlanExecutor(worker, seconds, m_silent).record(*m_plan, step, listsSteps);
    }

    /// Of a script whose run was long, they are only the first. The others count as launches that are not checked.
    bool recordFirstSteps()
    {
        const double affordable = rerunShare * m_budget.seconds;
        if (m_run.steps == 0 || m_run.seconds <= affordable)
            return false;
        const auto steps = static_cast<std::uint64_t>(double(m_run.steps) * affordable / m_run.seconds);
        m_log = runTo(steps, true, m_context.request.limits.run).log;
        if (m_log.next.kind != ScriptStep::Kind::None)
            m_log.steps.push_back(m_log.next);
        m_log.stepCount = m_run.steps;
        m_log.buffers.clear(); // They may have other names by the end.
        return true;
    }

    /// Of a script that crashes or hangs, they end with the one that does it.
    void recordSteps()
    {
        if (recordFirstSteps())
            return;
        const double limit = m_context.request.limits.run;
        m_check.failure = attempt([&] { m_log = runTo(m_plan->script->stepLimit, true, limit).log; });
        throwIfStopped(m_job.stop);
        if (m_check.failure.ok())
            return;
        const bool hangs = m_check.failure.status == Status::Timeout;
        if (!hangs && m_check.failure.status != Status::Crashed)
            throw Error(m_check.failure).within(i18n("not checked"));
        const auto reaches = [&](std::uint64_t step) {
            const bool isReached =
                attempt([&] { m_log = runTo(step, true, hangs ? std::min(limit, probeSeconds) : limit).log; }).ok();
            throwIfStopped(m_job.stop);
            return isReached;
        };
        const std::uint64_t farthest = hangs ? farthestHang : farthestCrash;
        std::uint64_t bad = 0;
        while (bad <= farthest && reaches(bad) && m_log.next.kind != ScriptStep::Kind::None)
            bad = std::max<std::uint64_t>(1, 2 * bad);
        while (bad <= farthest && bad > m_log.stepCount + 1 && m_log.next.kind != ScriptStep::Kind::None) {
            const std::uint64_t middle = std::midpoint(m_log.stepCount, bad);
            bad = reaches(middle) ? bad : middle;
        }
        if (m_log.next.kind != ScriptStep::Kind::None)
            m_log.steps.push_back(m_log.next);
    }

    /// The first launch from each site and the last of all, which are always checked, and then the rest spread evenly.
    std::vector<std::uint64_t> chooseOrder()
    {
        std::vector<std::uint64_t> launches;
        std::vector<std::uint64_t> order;
        std::set<Site> sites;
        for (std::uint64_t step = 0; step < m_log.steps.size(); ++step) {
            if (m_log.steps[step].kind != ScriptStep::Kind::Launch)
                continue;
            launches.push_back(step);
            if (sites.insert(siteOf(m_log.steps[step])).second)
                order.push_back(step);
        }
        // Steps beyond the recording may be launches too.
        m_check.launchCount =
            launches.size() + (m_log.stepCount - std::min<std::uint64_t>(m_log.stepCount, m_log.steps.size()));
        if (launches.empty())
            return {};
        if (order.back() != launches.back())
            order.push_back(launches.back());
        if (m_budget.seeksCrash) // The last is the one that crashed.
            std::ranges::reverse(order);
        m_needed = order.size();
        const std::set<std::uint64_t> needed(order.begin(), order.end());
        GroupSampler sampler(IndexSpace::of({.global = {launches.size()}, .local = {1}}));
        for (auto more = sampler.next(launches.size()); !more.empty(); more = sampler.next(launches.size())) {
            for (const std::uint64_t launch : more) {
                if (!needed.contains(launches[launch]))
                    order.push_back(launches[launch]);
            }
        }
        return order;
    }

    /// The launch that `before` has stopped at. `objects` gets the argument for each of the script's buffers.
    Plan planOf(const protocol::Ran &before, std::map<std::uint64_t, std::uint32_t> &objects) const
    {
        const ScriptStep &step = before.log.next;
        const Script::Kernel &kernel = m_plan->script->kernels.at(step.kernel);
        Plan plan{.kernel = kernel.info, .range = step.range};
        for (std::uint32_t index = 0; index < kernel.info.arguments.size(); ++index) {
            const ScriptStep::Argument &given = step.arguments.at(index);
            PlannedArgument &argument = plan.arguments.emplace_back(PlannedArgument{
                .info = kernel.info.arguments[index], .binding = given.binding, .sampler = given.sampler});
            const ElementType type =
                kernel.elements[index].size > 0 ? kernel.elements[index] : ElementType::of(ScalarType::UChar);
            if (given.binding == Binding::Value) {
                argument.data = {type, {}, std::make_shared<Bytes>(given.bytes)};
            } else if (given.binding == Binding::Local) {
                argument.data = {type, {given.number / type.size}};
            } else if (given.binding == Binding::Buffer) {
                const PlannedArgument &origin = m_plan->arguments[given.number];
                argument.data = bufferAfter(*m_plan, given.number, before.buffers);
                argument.imageFormat = origin.imageFormat;
                argument.access = origin.access;
                argument.aliasOf = objects.try_emplace(given.number, index).first->second;
                argument.binding = argument.aliasOf == index ? Binding::Buffer : Binding::Alias;
                argument.noInit = origin.noInit && hasUnwrittenCells(argument.data);
            }
        }
        return plan;
    }

    void checkStep(std::uint64_t step, bool isNeeded, const CheckBudget &budget)
    {
        const protocol::Ran before = runTo(step, false, m_context.request.limits.run);
        if (before.log.next.kind != ScriptStep::Kind::Launch)
            return; // The script has taken another way this time.
        std::map<std::uint64_t, std::uint32_t> objects;
        const auto plan = std::make_shared<const Plan>(planOf(before, objects));
        ScriptCheck::Launch launch{step + 1,
                                   i18n("step {}: {}", formatCount(step + 1), describeStep(before.log.next, *m_plan))};
        launch.inspection =
            checkLaunchOf({m_context.preparer, m_context.workers, m_context.request, m_silent}, plan, budget);
        const Inspection &inspection = *launch.inspection;
        for (std::size_t name = 0; name < m_log.buffers.size(); ++name) {
            if (objects.contains(m_log.buffers[name]))
                launch.objects[m_plan->arguments[name].info.name] = objects[m_log.buffers[name]];
        }

        const IndexSpace &space = inspection.launch.space;
        const double share = double(inspection.coverage.groups.size()) / double(space.groupCount());
        m_instructions += launchInstructions
                          + static_cast<std::uint64_t>(
                              share * double(inspection.tally.instructions + itemInstructions * space.itemCount()));
        ++m_check.checkedCount;
        m_check.wholeCount += inspection.isWhole() ? 1 : 0;
        if (inspection.coverage.end == Coverage::End::Halted) {
            m_isHalted = true;
            m_check.failure = {inspection.coverage.halt.cause == Halt::Cause::Time ? Status::Timeout : Status::Refused,
                               i18n("in {}, {}", launch.name, inspection.launch.explain(inspection.coverage.halt))};
        }
        addTally(step, inspection);
        const bool hasNews = addFindings(launch);
        if (isNeeded || hasNews || (m_check.launches.size() < mostKept && m_bytesKept < mostLaunchBytesKept)) {
            for (const auto &[buffer, object] : objects)
                m_bytesKept += 7 * before.buffers[buffer]->size(); // With who wrote each word.
            m_check.launches.push_back(std::move(launch));
        }
        throwIfStopped(m_job.stop);
    }

    /// A kernel's objects get the same numbers in all its launches, after those of the kernels before it.
    void addTally(std::uint64_t step, const Inspection &inspection)
    {
        const auto [first, isNew] = m_firstObjects.try_emplace(inspection.launch.kernel, m_objects.size());
        if (isNew)
            m_objects.insert(m_objects.end(), inspection.launch.objects.begin(), inspection.launch.objects.end());
        Tally tally = inspection.tally;
        for (AccessPattern &pattern : tally.patterns) {
            pattern.object += first->second;
            pattern.example.clear();
        }
        m_tally.add(tally);
        if (inspection.hasCounts())
            m_code.add(inspection.coverage.code);
        m_checked.insert(step);
        auto &[ofSite, items] = m_sites[siteOf(m_log.steps[step])];
        ofSite.add(tally);
        items += double(inspection.launch.space.itemCount());
    }

    /// The earliest step gives the example. Returns whether this one does for any finding.
    bool addFindings(const ScriptCheck::Launch &launch)
    {
        bool hasNews = false;
        for (Finding finding : launch.inspection->findingsAndWarnings()) {
            const auto keyOf = [](const Finding &each) {
                return std::tie(each.kind, each.where, each.other, each.argument);
            };
            const auto known =
                std::ranges::find_if(m_findings, [&](const Finding &other) { return keyOf(other) == keyOf(finding); });
            finding.launch = launch.step;
            const bool isFirst = known == m_findings.end() || launch.step < known->launch;
            hasNews = hasNews || isFirst;
            if (known == m_findings.end()) {
                m_findings.push_back(std::move(finding));
                continue;
            }
            const std::uint64_t count = known->example.count + finding.example.count;
            if (isFirst)
                *known = std::move(finding);
            known->example.count = count;
        }
        return hasNews;
    }

    InspectionPtr summarise(Coverage::End end)
    {
        std::ranges::sort(m_check.launches, {}, &ScriptCheck::Launch::step);
        const Inspection &first = *m_check.launches.front().inspection;
        Inspection summary{.launch = first.launch,
                           .coverage = {.end = end, .aim = m_budget.aim, .code = m_code},
                           .findings = m_findings,
                           .tally = m_tally,
                           .plan = m_plan,
                           .buildMessages = first.buildMessages};
        summary.launch.objects = m_objects;
        for (Finding &finding : summary.findings)
            finding.launch = std::ranges::find(m_check.launches, finding.launch, &ScriptCheck::Launch::step)
                             - m_check.launches.begin();
        std::ranges::stable_sort(summary.findings, {},
                                 [](const Finding &finding) { return finding.example.first.line; });
        std::ranges::copy_if(summary.findings, std::back_inserter(summary.warnings), &Finding::isWarning);
        std::erase_if(summary.findings, std::mem_fn(&Finding::isWarning));

        std::map<Site, double> uncheckedItems;
        for (std::uint64_t step = 0; step < m_log.steps.size(); ++step) {
            if (m_log.steps[step].kind == ScriptStep::Kind::Launch && !m_checked.contains(step))
                uncheckedItems[siteOf(m_log.steps[step])] += double(productOf(m_log.steps[step].range.global));
        }
        for (const auto &[site, checked] : m_sites)
            summary.tally.add(scaledBy(checked.first, uncheckedItems[site] / checked.second));
        if (m_log.stepCount > m_log.steps.size())
            summary.notes.push_back(
                i18n("only the first {} steps are recorded, so later ones are neither checked nor counted",
                     formatCount(m_log.steps.size())));
        summary.script = std::make_shared<const ScriptCheck>(m_check);
        return std::make_shared<const Inspection>(std::move(summary));
    }

    const CheckScope &m_context;
    const JobContext &m_job;
    const JobContext m_silent;
    CheckBudget m_budget;
    ScriptRun m_run;
    PlanPtr m_plan;
    Stopwatch m_watch;
    Stopwatch m_sinceSnapshot;
    std::size_t m_findingsReported = SIZE_MAX;
    ScriptLog m_log;
    ScriptCheck m_check;
    std::size_t m_needed = 0;
    std::uint64_t m_instructions = 0;
    std::uint64_t m_bytesKept = 0;
    bool m_isHalted = false;
    std::set<std::uint64_t> m_checked;
    std::vector<Finding> m_findings; ///< Until the end, their launch is its step.
    Tally m_tally;
    ReachableCode m_code;
    std::map<Site, std::pair<Tally, double>> m_sites; ///< With the work-items that it is of.
    std::vector<TracedObject> m_objects;
    std::map<std::string, std::uint32_t> m_firstObjects; ///< By kernel.
};

} // namespace

InspectionPtr checkScript(const CheckScope &context, const CheckBudget &budget, const ScriptRun &run)
{
    return ScriptChecker(context, budget, run).run();
}

} // namespace kernelpad
