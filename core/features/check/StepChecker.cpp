#include "core/features/check/StepChecker.h"

#include "core/base/Translation.h"
#include "core/engine/Pacing.h"
#include "core/engine/PlanExecutor.h"

namespace kernelpad {
namespace {

constexpr std::uint64_t usualSteps = 100;
/// What all of those may take together: a few seconds on two cores.
constexpr double usualInstructions = 30'000'000;
/// A sample has room for at least about so many steps.
constexpr double fewestSteps = 10;
/// What it costs to run a step on the device and to set it up, as instructions.
constexpr double setUpInstructions = 250'000;

bool hasSameInputs(const Plan &a, const Plan &b)
{
    return std::ranges::equal(a.arguments, b.arguments, [](const PlannedArgument &x, const PlannedArgument &y) {
        return x.data.bytes == y.data.bytes
               || (x.data.bytes && y.data.bytes && std::ranges::equal(x.data.bytes->span(), y.data.bytes->span()));
    });
}

class StepChecker
{
public:
    StepChecker(const CheckScope &context, const Inspection &known, std::uint64_t steps, const CheckBudget &budget)
        : m_context(context)
        , m_silent(context.job.silenced())
        , m_request(context.request)
        , m_budget(budget)
        , m_isAsked(steps > 0)
        , m_last(m_isAsked ? steps : usualSteps)
        , m_summary(known)
    {
        m_request.project.setup.expectations = {};
        m_request.feedback = {};
        if (!m_isAsked)
            m_budget = {Coverage::Aim::Sample, usualInstructions, budget.seconds};
    }

    InspectionPtr run()
    {
        std::uint64_t step = 1;
        const Outcome outcome = attempt([&] {
            for (; step <= m_last && !m_faulty && canAfford() && advance(); ++step) {
                m_context.job.report(
                    WorkProgress{i18n("checking: step {}", formatCount(step)), double(step - 1) / double(m_last)});
                if (step != m_summary.plan->step)
                    checkStep();
            }
        });
        if (m_faulty)
            return m_faulty;

        Coverage &coverage = m_summary.coverage;
        if (m_isAsked)
            coverage.stepsLeft = coverage.stepsInPart + (m_hasSettled ? 0 : m_last - coverage.steps);
        if (m_hasSettled)
            m_summary.notes.push_back(i18n("from step {} on, the inputs stay the same", formatCount(step - 1)));
        else if (!outcome.ok() && outcome.status != Status::Cancelled)
            m_summary.notes.push_back(i18n("step {} is not checked: {}", formatCount(step), outcome.message));
        else if (!m_isAsked)
            m_summary.notes.push_back(i18n("the steps after step {} are not checked", formatCount(coverage.steps)));
        return std::make_shared<const Inspection>(std::move(m_summary));
    }

private:
    bool canAfford() const
    {
        const bool isCounted = !m_isAsked || m_budget.cutsGroupsShort();
        return m_watch.seconds() < m_budget.seconds && (!isCounted || m_instructions < m_budget.instructions);
    }

    /// Plans the next step. Returns false if that is the same as the last.
    bool advance()
    {
        const LaunchPreparer::Built built = m_context.preparer.build(m_request, m_context.workers, m_silent);
        if (m_plan) {
            const PlanExecutor::Outputs outputs =
                PlanExecutor(built.worker, m_request.limits.run, m_silent).once(*m_plan, true);
            m_request.feedback = judge(m_plan, outputs.ran.outputs, {}, m_silent.stop)->feedback;
        }
        const PlanPtr before =
            std::exchange(m_plan, m_context.preparer.plan(m_request, built.result->program, m_silent));
        m_hasSettled = before && hasSameInputs(*before, *m_plan);
        return !m_hasSettled;
    }

    void checkStep()
    {
        CheckBudget budget = m_budget;
        budget.instructions /= std::min(fewestSteps, double(m_last));
        budget.seconds -= m_watch.seconds();
        if (budget.aim == Coverage::Aim::Everything)
            budget.seconds /= double(m_last - m_plan->step + 1);
        const InspectionPtr inspection =
            checkLaunchOf({m_context.preparer, m_context.workers, m_request, m_silent}, m_plan, budget);
        const IndexSpace &space = inspection->launch.space;
        m_instructions += setUpInstructions
                          + double(inspection->coverage.groups.size()) / double(space.groupCount())
                                * double(inspection->tally.instructions + itemInstructions * space.itemCount());
        if (!inspection->findings.empty() || inspection->coverage.end == Coverage::End::Halted) {
            Inspection faulty = *inspection;
            faulty.coverage.aim = m_summary.coverage.aim;
            faulty.coverage.steps = m_plan->step;
            m_faulty = std::make_shared<const Inspection>(std::move(faulty));
            return;
        }
        throwIfStopped(m_silent.stop);
        ++m_summary.coverage.steps;
        m_summary.coverage.stepsInPart += inspection->isWhole() ? 0 : 1;
        for (Finding warning : inspection->warnings) {
            warning.step = m_plan->step;
            if (std::ranges::none_of(m_summary.warnings, [&](const Finding &other) {
                    return other.example.key() == warning.example.key();
                }))
                m_summary.warnings.push_back(std::move(warning));
        }
    }

    const CheckScope &m_context;
    const JobContext m_silent;
    CheckRequest m_request;
    CheckBudget m_budget;
    bool m_isAsked;
    std::uint64_t m_last;
    Inspection m_summary;
    InspectionPtr m_faulty;
    PlanPtr m_plan;
    Stopwatch m_watch;
    double m_instructions = 0;
    bool m_hasSettled = false;
};

} // namespace

InspectionPtr checkOtherSteps(const CheckScope &context, const InspectionPtr &known, std::uint64_t steps,
                              const CheckBudget &budget)
{
    const bool endsHere = known->plan->step == 1 && (!known->findings.empty() || !known->hasCounts());
    if (!known->plan->feedsItself() || steps == 1 || endsHere)
        return known;
    return StepChecker(context, *known, steps, budget).run();
}

} // namespace kernelpad
