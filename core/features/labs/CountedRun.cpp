#include "core/features/labs/CountedRun.h"

#include "core/features/check/Inspection.h"
#include "core/features/check/OtherOrders.h"

#include <set>
#include <unordered_map>

namespace kernelpad {
namespace {

constexpr std::size_t mostFindings = 20;

class Counter
{
public:
    Counter(const LaunchPreparer::Built &built, const Plan &plan, const LabLimits &limits)
        : m_built(built)
        , m_plan(plan)
        , m_limits(limits)
    {}

    void take(protocol::Traced traced)
    {
        const Inspection inspection{.launch = launchOf(traced), .tally = std::move(traced.round.tally)};
        const std::string step =
            m_plan.script ? i18n("in the launch on line {} of {}, ", traced.line, m_plan.script->path) : "";
        for (Finding &finding : findingsOf(traced.round.incidents, inspection.launch)) {
            const auto isSame = [&](const Finding &other) {
                return other.kind == finding.kind && other.where == finding.where;
            };
            finding.message = step + finding.message;
            if (m_run.findings.size() < mostFindings && std::ranges::none_of(m_run.findings, isSame))
                m_run.findings.push_back(std::move(finding));
        }
        addCounts(inspection);
        addOutputs(traced.round.writes);
        m_run.hasAtomics = m_run.hasAtomics || traced.round.code.hasAtomics;

        const Halt &halt = traced.round.halt;
        if (halt.cause == Halt::Cause::Length) {
            m_run.failure = {Status::Timeout, i18n("{}it had not ended after {}, this lab's limit{}. Look for a loop "
                                                   "that never ends, or for work that is done many times over",
                                                   step, formatCount(m_limits.instructions, "instruction"),
                                                   halt.isInLoop ? i18n(": {} was still in the loop on {}",
                                                                        inspection.launch.space.nameOf(halt.item),
                                                                        inspection.launch.lineName(halt.line))
                                                                 : "")};
            if (const SourceLine loop = inspection.launch.sourceOf(halt.line); halt.isInLoop)
                m_run.failure.diagnostics.push_back(
                    {loop.file, loop.line, 0, Severity::Error, i18n("still in the loop")});
        } else if (halt.cause != Halt::Cause::None) {
            m_run.failure = {Status::Refused, step + inspection.launch.explain(halt)};
        }
    }

    CountedRun &run() { return m_run; }

private:
    TracedLaunch launchOf(protocol::Traced &traced) const
    {
        const KernelInfo *kernel = m_built.result->program.find(traced.kernel);
        const Range &range = traced.range;
        const bool isSound = kernel && kernel->arguments.size() <= traced.round.objects.size() && !range.global.empty()
                             && range.global.size() <= 3 && range.local.size() == range.global.size()
                             && range.offset.size() <= 3 && productOf(range.local) > 0 && productOf(range.global) > 0
                             && productOf(range.global) < UINT64_MAX
                             && (m_plan.script || traced.kernel == m_plan.kernel.name);
        if (!isSound)
            fail(Status::Crashed, "the simulator's trace does not match the launch");
        TracedLaunch launch{.kernel = traced.kernel,
                            .space = IndexSpace::of(range),
                            .sourcePath = m_built.result->sourcePath,
                            .lines = m_built.lines,
                            .isCuda = kernel->isCuda()};
        traced.round.validate(launch.space);
        launch.objects = std::move(traced.round.objects);
        for (std::size_t index = 0; index < kernel->arguments.size(); ++index) {
            const ElementType type =
                m_plan.script ? kernel->arguments[index].element().value_or(ElementType::of(ScalarType::UChar))
                              : m_plan.arguments[index].data.type;
            if (TracedObject &object = launch.objects[index]; type.size > 0 && object.size >= type.size)
                std::tie(object.type, object.shape) = std::pair(type, Shape{object.size / type.size});
        }
        return launch;
    }

    void addCounts(const Inspection &inspection)
    {
        std::uint64_t sectors = 0;
        std::uint64_t passes = 0;
        std::uint64_t conflicts = 0;
        for (const AccessPattern &pattern : inspection.tally.patterns) {
            (inspection.isLocal(pattern) ? passes : sectors) += pattern.cost.used;
            conflicts +=
                inspection.isLocal(pattern) ? pattern.cost.used - std::min(pattern.cost.used, pattern.cost.least) : 0;
        }
        const LineTally sum = inspection.total();
        const Counts more{sum.globalLoads,
                          sum.globalStores,
                          sum.globalBytes,
                          sectors,
                          sum.localLoads,
                          sum.localStores,
                          passes,
                          conflicts,
                          sum.flops,
                          inspection.tally.instructions,
                          inspection.tally.criticalPath,
                          0,
                          sum.divergentBranches};
        Counts &counts = m_run.counts;
        std::ranges::transform(counts.values, more.values, counts.values.begin(), std::plus());

        m_run.items += inspection.launch.space.itemCount();
        m_run.steps += sum.steps;
        m_issuedSteps += sum.issuedSteps;
        counts[Count::ActiveLanes] = m_run.steps < m_issuedSteps ? 100 * m_run.steps / m_issuedSteps : 100;
        std::uint64_t localBytes = 0;
        for (const TracedObject &object : inspection.launch.objects)
            localBytes += object.space == AddressSpace::Local && !object.name.empty() ? object.size : 0;
        counts[Count::LocalBytes] = std::max(counts[Count::LocalBytes], localBytes);
    }

    void addOutputs(const std::vector<Written> &writes)
    {
        std::set<std::tuple<std::uint64_t, std::uint16_t, std::uint64_t>> outputs;
        std::unordered_map<std::uint64_t, std::uint64_t> byItem;
        std::uint64_t &most = m_run.counts[Count::ItemOutputs];
        for (const Written &write : writes) {
            if (outputs.emplace(write.item, write.object, write.offset).second)
                most = std::max(most, ++byItem[write.item]);
        }
        m_run.counts[Count::Outputs] += outputs.size();
    }

    const LaunchPreparer::Built &m_built;
    const Plan &m_plan;
    const LabLimits &m_limits;
    CountedRun m_run;
    std::uint64_t m_issuedSteps = 0;
};

/// Where an output is wrong anyway, the poison in it tells why.
std::map<std::string, CellCount> unwrittenIn(const RunResult &result)
{
    std::map<std::string, CellCount> unwritten;
    for (const auto &[name, buffer] : result.buffers) {
        if (buffer.isWrong() && result.plan->find(name)->noInit)
            unwritten[name] = poisonedCells(buffer.after);
    }
    return unwritten;
}

RunResultPtr resultOf(const PlanPtr &plan, const protocol::Ran &ran, const std::stop_token &stop)
{
    const RunResultPtr result = judge(plan, ran.outputs, {}, stop, ran.log);
    return result->verdict.ok() ? result : judge(plan, ran.outputs, unwrittenIn(*result), stop, ran.log);
}

} // namespace

CountedRun runCounted(const LaunchPreparer::Built &built, const PlanPtr &plan, const LabLimits &limits,
                      const JobContext &job)
{
    Counter counter(built, *plan, limits);
    CountedRun &run = counter.run();
    const Outcome outcome = attempt([&] {
        const protocol::Ran ran =
            built.worker.runTraced({.launch = plan->toLaunch(), .instructionLimit = limits.instructions},
                                   limits.seconds + double(limits.instructions) / slowestInstructionsPerSecond, job,
                                   std::bind_front(&Counter::take, &counter));
        run.result = resultOf(plan, ran, job.stop);
    });
    throwIfStopped(job.stop);
    if (run.failure.ok())
        run.failure = outcome;
    return std::move(run);
}

CountedRun runInOrder(const LaunchPreparer::Built &built, const PlanPtr &plan, const LabLimits &limits,
                      std::uint64_t seed, const JobContext &job)
{
    OrderTrial trial = tryOrder(built.worker, plan->toLaunch(), seed, limits.instructions, job);
    Counter counter(built, *plan, limits);
    for (protocol::Traced &traced : trial.launches)
        counter.take(std::move(traced));
    return {.findings = std::move(counter.run().findings),
            .result = trial.ran ? resultOf(plan, *trial.ran, job.stop) : nullptr};
}

} // namespace kernelpad
