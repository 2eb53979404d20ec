#include "core/engine/PlanExecutor.h"
#include "core/features/labs/CountedRun.h"
#include "core/features/labs/PreparedLab.h"

namespace kernelpad {
namespace {

constexpr std::size_t mostPrintedBytes = 4096;
constexpr std::size_t longestMessage = 2000;
constexpr std::size_t mostDiagnostics = 20;

Verdict verdictFor(Status status)
{
    switch (status) {
    case Status::Ok: return Verdict::Passed;
    case Status::Mismatch: return Verdict::Mismatch;
    case Status::BuildFailed: return Verdict::BuildFailed;
    case Status::Crashed: return Verdict::Crashed;
    case Status::Timeout: return Verdict::Timeout;
    case Status::NoDevice:
    case Status::IoError: return Verdict::NotGraded;
    default: return Verdict::Refused;
    }
}

std::string signatureOf(const KernelInfo &kernel)
{
    std::vector<std::string> arguments;
    arguments.reserve(kernel.arguments.size());
    for (const ArgumentInfo &argument : kernel.arguments)
        arguments.push_back(format("{} {}", argument.declaration(), argument.name));
    return format("{}({})", kernel.name, join(arguments, ", "));
}

std::string cleanText(std::string_view text, std::size_t limit)
{
    return shortened(printable(text.substr(0, 4 * limit)), limit);
}

/// The simulator goes first. It is quick to build for, its verdicts do not depend on the machine, and what it fails
/// never runs as native code.
class SubmissionGrader
{
public:
    SubmissionGrader(const PreparedLab &prepared, const Sources &sources, const JobContext &job)
        : m_prepared(prepared)
        , m_sources(sources)
        , m_job{job.stop, std::bind_front(&SubmissionGrader::listen, this)}
    {}

    /// Silence may be the link's, or the submission's own doing. A new worker tells which: a link that is lost lets
    /// none start, and one that was only held up now carries the case through.
    CaseGrade mark(std::size_t index)
    {
        CaseGrade grade = markOnce(index);
        if (takeSilence()) {
            m_builds.clear();
            grade = markOnce(index);
            takeSilence();
        }
        return grade;
    }

private:
    bool takeSilence() { return m_workers.takeSilence() || m_preparer.simulatorWorkers().takeSilence(); }

    CaseGrade markOnce(std::size_t index)
    {
        const LabCase &labCase = m_prepared.lab->cases[index];
        m_errors.clear();
        m_grade = {.labCase = &labCase, .plan = m_prepared.plans[index]};
        for (std::size_t count = 0; count < countWords.size(); ++count) {
            if (const auto limit = m_grade.plan->counts.find(std::string(countWords[count].name));
                limit != m_grade.plan->counts.end())
                m_grade.budgets.push_back({count, static_cast<std::uint64_t>(std::min(limit->second, 0x1p63))});
        }
        const Outcome outcome = attempt([&] {
            if (labCase.isCounted())
                simulate();
            runOnDevice();
        });
        throwIfStopped(m_job.stop);
        if (m_grade.verdict == Verdict::Passed)
            m_grade.verdict = verdictFor(outcome.status);
        m_grade.message = outcome.ok() ? i18n("the output is right{}{}", m_errors,
                                              labCase.needsCleanCheck ? i18n(", and Check finds no fault") : "")
                                       : cleanText(outcome.message, longestMessage);
        for (Diagnostic diagnostic : outcome.diagnostics) {
            diagnostic.message = cleanText(diagnostic.message, longestMessage);
            diagnostic.file = cleanText(diagnostic.file, longestMessage);
            if (m_grade.diagnostics.size() < mostDiagnostics)
                m_grade.diagnostics.push_back(std::move(diagnostic));
        }
        const bool isCut = m_grade.printed.size() > mostPrintedBytes;
        m_grade.printed =
            printable(m_grade.printed.substr(0, mostPrintedBytes)) + (isCut ? i18n("\n… and more, which is cut") : "");
        return std::move(m_grade);
    }

    void listen(const JobEvent &event)
    {
        if (const auto *build = std::get_if<BuildResultPtr>(&event))
            m_lastBuild = *build;
        else if (const auto *printed = std::get_if<PrintedText>(&event);
                 printed && m_grade.printed.size() <= mostPrintedBytes)
            m_grade.printed += printed->text.substr(0, mostPrintedBytes + 1);
    }

    [[noreturn]] void failAs(Verdict verdict, std::string message, std::vector<Diagnostic> diagnostics = {})
    {
        m_grade.verdict = verdict;
        throw Error({Status::Mismatch, std::move(message), std::move(diagnostics)});
    }

    /// A source that fails is not tried again, since a compiler that hangs would cost each case the whole time limit.
    LaunchPreparer::Built build(bool isSimulated)
    {
        const LaunchRequest request = m_prepared.requestFor(m_sources, *m_grade.labCase, isSimulated);
        const BuildOptions options = request.project.buildOptions();
        Outcome &outcome = m_builds[{isSimulated, options.flags, options.defines}];
        std::optional<LaunchPreparer::Built> built;
        m_lastBuild = nullptr;
        if (outcome.ok())
            outcome = attempt([&] {
                built.emplace(
                    m_preparer.build(request, isSimulated ? m_preparer.simulatorWorkers() : m_workers, m_job));
            });
        if (built)
            return std::move(*built);
        if (m_lastBuild)
            std::ranges::copy_if(m_lastBuild->diagnostics, std::back_inserter(outcome.diagnostics),
                                 [](const Diagnostic &each) { return each.severity == Severity::Error; });
        throw Error(outcome);
    }

    PlanPtr planFor(const LaunchPreparer::Built &built)
    {
        const Plan &plan = *m_grade.plan;
        const KernelInfo *kernel = built.result->program.find(plan.kernel.name);
        if (!plan.script && (!kernel || (kernel->obstacle.empty() && !takesSameArguments(*kernel, plan.kernel))))
            failAs(Verdict::WrongSignature, i18n("the lab launches {}, {}", signatureOf(plan.kernel),
                                                 kernel ? i18n("but this is ") + signatureOf(*kernel)
                                                        : i18n("and there is no kernel of that name")));
        return std::make_shared<const Plan>(planMovedTo(plan, built.result->program, built.worker.device()));
    }

    void simulate()
    {
        // A sandbox may take a while to start, mostly waiting, so the device's starts beside the simulator's.
        attempt([this] { m_workers.acquire(m_prepared.device, {}); });
        const LaunchPreparer::Built built = build(true);
        CountedRun run = runCounted(built, planFor(built), m_prepared.lab->limits, m_job);
        if (run.result)
            m_grade.counts = run.counts;
        if (!run.findings.empty() && (m_grade.labCase->needsCleanCheck || run.failure.status == Status::Refused))
            failByFindings(std::move(run.findings));
        if (!run.failure.ok())
            throw Error(run.failure);
        if (const Range &range = m_grade.plan->range;
            !run.result->verdict.ok() && range.local.empty() && !range.global.empty()) {
            m_grade.local = localSizeToSimulate(range.global);
            throw Error(run.result->verdict).within(i18n("with groups of ") + formatShape(m_grade.local));
        }
        if (!run.result->verdict.ok())
            throw Error(run.result->verdict);

        std::vector<std::string> excesses;
        for (const CaseBudget &budget : m_grade.budgets) {
            if (run.counts.at(budget.count) > budget.limit)
                excesses.push_back(m_grade.textOf(budget));
        }
        if (!excesses.empty())
            failAs(Verdict::OverBudget,
                   i18n("the output is right, but the kernel takes ") + join(excesses, i18n("; and ")));
    }

    [[noreturn]] void failByFindings(std::vector<Finding> findings)
    {
        // A cause comes before the faults that follow from it.
        using Kind = Finding::Kind;
        constexpr std::array order{Kind::OutOfBounds, Kind::BarrierDivergence, Kind::Warp,
                                   Kind::Race,        Kind::Uninitialized,     Kind::Other};
        std::ranges::stable_sort(findings, {},
                                 [&](const Finding &finding) { return std::ranges::find(order, finding.kind); });
        std::vector<Diagnostic> marks;
        marks.reserve(findings.size());
        for (const Finding &finding : findings)
            marks.push_back(finding.marks().front());
        const Finding &first = findings.front();
        std::string message = format("{}: {}. {}", marks[0].position(), marks[0].message, first.fix);
        static_assert(static_cast<int>(Verdict::OtherFault) - static_cast<int>(Verdict::OutOfBounds)
                      == static_cast<int>(Kind::Other));
        failAs(static_cast<Verdict>(static_cast<int>(Verdict::OutOfBounds) + static_cast<int>(first.kind)),
               std::move(message), std::move(marks));
    }

    void runOnDevice()
    {
        // The simulator has printed the same.
        const bool wasSimulated = m_grade.labCase->isCounted();
        const auto run = [&] {
            const LaunchPreparer::Built built = build(false);
            const PlanPtr plan = planFor(built);
            const PlanExecutor::Outputs outputs =
                PlanExecutor(built.worker, m_prepared.lab->limits.seconds, m_job).once(*plan, wasSimulated);
            const RunResultPtr result =
                judge(plan, outputs.ran.outputs, outputs.unwritten, m_job.stop, outputs.ran.log);
            if (!result->verdict.ok())
                throw Error(result->verdict);
            if (const std::string closeness = result->closeness(); closeness.starts_with('('))
                m_errors = " " + closeness;
        };
        wasSimulated ? within(i18n("on the device, though not in the simulator"), run) : run();
    }

    const PreparedLab &m_prepared;
    const Sources &m_sources;
    const JobContext m_job;
    LaunchPreparer m_preparer{m_prepared.worker};
    WorkerPool m_workers{m_prepared.worker, false};
    std::map<std::tuple<bool, std::vector<std::string>, std::map<std::string, std::string>>, Outcome> m_builds;
    BuildResultPtr m_lastBuild;
    CaseGrade m_grade;
    std::string m_errors; ///< The largest ones of a right output, unless it is exact.
};

} // namespace

Grade mark(const PreparedLab &prepared, Submission submission, bool showsHidden, const JobContext &job)
{
    const std::vector<LabCase> &cases = prepared.lab->cases;
    Grade grade{std::move(submission), std::vector<CaseGrade>(cases.size())};
    const Submission &given = grade.submission;
    SubmissionGrader marker(prepared, given.sources, job);
    // Hidden cases come last, so that a worker that has seen their data is never asked for anything that is shown.
    for (const bool isHidden : {false, true}) {
        for (std::size_t index = 0; index < cases.size(); ++index) {
            if (cases[index].isHidden != isHidden)
                continue;
            CaseGrade &each = grade.cases[index] =
                given.rejection ? CaseGrade{&cases[index], *given.rejection, printable(given.note)}
                                : marker.mark(index);
            if (isHidden && !showsHidden)
                each = {each.labCase, each.verdict, i18n("this case is hidden, so only its verdict is shown")};
        }
    }
    return grade;
}

} // namespace kernelpad
