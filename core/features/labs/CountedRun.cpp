#include "core/features/labs/CountedRun.h"

#include "core/features/check/Inspection.h"

namespace kernelpad {
namespace {

/// A twentieth of the simulator's usual speed, so that it is the count that ends a run, also on a busy machine.
constexpr double slowestInstructionsPerSecond = 400'000;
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
        const Counts more{sum.globalLoads, sum.globalStores, sum.globalBytes, sectors,   sum.localLoads,
                          sum.localStores, passes,           conflicts,       sum.flops, inspection.tally.instructions};
        std::ranges::transform(m_run.counts, more, m_run.counts.begin(), std::plus());
    }

    const LaunchPreparer::Built &m_built;
    const Plan &m_plan;
    const LabLimits &m_limits;
    CountedRun m_run;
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
        run.result = judge(plan, ran.outputs, {}, job.stop, ran.log);
        if (!run.result->verdict.ok())
            run.result = judge(plan, ran.outputs, unwrittenIn(*run.result), job.stop, ran.log);
    });
    throwIfStopped(job.stop);
    if (run.failure.ok())
        run.failure = outcome;
    return std::move(run);
}

} // namespace kernelpad
