#include "core/engine/PlanExecutor.h"
#include "core/features/check/OtherOrders.h"
#include "core/features/labs/CountedRun.h"
#include "core/features/labs/Lesson.h"
#include "core/features/labs/PreparedLab.h"
#include "core/features/labs/Symptoms.h"

#include <numeric>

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

/// Names and qualifiers are the student's own choice, and a sign changes nothing for values that fit both types.
bool canStandFor(const ArgumentInfo &given, const ArgumentInfo &wanted)
{
    const auto integerSize = [](const ArgumentInfo &argument) {
        const std::optional<ElementType> type = argument.element();
        return type && type->lanes.size() == 1 && !isFloating(type->lanes[0].type) ? type->size : 0;
    };
    return given.isSameKind(wanted)
           && (given.element() == wanted.element()
               || (integerSize(given) != 0 && integerSize(given) == integerSize(wanted)));
}

std::string asSentence(std::string clause)
{
    if (!clause.empty())
        clause[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(clause[0])));
    return clause;
}

std::string cleanText(std::string_view text, std::size_t limit)
{
    return shortened(printable(text.substr(0, 4 * limit)), limit);
}

/// The simulator alone decides a case, so that no mark depends on the machine. Only a case that is too large for it
/// runs on the device.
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
                m_grade.budgets.push_back(
                    {static_cast<Count>(count), static_cast<std::uint64_t>(std::min(limit->second, 0x1p63))});
        }
        const Outcome outcome = attempt([&] { labCase.isCounted() ? simulate() : runOnDevice(); });
        throwIfStopped(m_job.stop);
        if (m_grade.verdict == Verdict::Passed)
            m_grade.verdict = verdictFor(outcome.status);
        m_grade.message = outcome.ok() ? i18n("the output is right{}{}", m_errors,
                                              labCase.needsCleanCheck ? i18n(", and Check finds no fault") : "")
                                       : cleanText(outcome.message, longestMessage);
        if (m_grade.cause.empty() && !outcome.ok())
            m_grade.cause = wordsOf(m_grade.verdict).title();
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

    /// The lab's own advice, if it has any under that name.
    std::string adviceOn(std::string_view name, const std::string &usual = {}) const
    {
        const std::string *advice = m_prepared.lab->advice.find(std::string(name));
        return advice ? lessonIn(languageOf(m_sources.main, m_sources.mainText()), *advice) : usual;
    }

    [[noreturn]] void failWithSymptom(Verdict verdict, std::string message, const char *symptom,
                                      const std::string &advice)
    {
        { // A class may write in several languages.
            const ThreadTerms usualTerms({});
            m_grade.cause = i18n(symptom);
        }
        for (const std::string &sentence : {asSentence(i18n(symptom)), advice})
            message += sentence.empty() ? "" : ". " + sentence;
        failAs(verdict, std::move(message));
    }

    void requireRightOutput(const RunResult &result)
    {
        if (result.verdict.ok())
            return;
        const std::string groups = m_grade.local.empty() ? "" : i18n("with groups of {}: ", formatShape(m_grade.local));
        if (result.verdict.status != Status::Mismatch)
            throw Error(result.verdict);
        failWithSymptom(Verdict::Mismatch, groups + result.verdict.message, symptomOf(result),
                        adviceOn(wordsOf(Verdict::Mismatch).name));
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
        Plan plan = *m_grade.plan;
        if (!plan.script) {
            const KernelInfo *kernel = built.result->program.find(plan.kernel.name);
            if (!kernel
                || (kernel->obstacle.empty()
                    && !std::ranges::equal(kernel->arguments, plan.kernel.arguments, canStandFor)))
                failAs(Verdict::WrongSignature, i18n("the lab launches {}, {}", signatureOf(plan.kernel),
                                                     kernel ? i18n("but this is ") + signatureOf(*kernel)
                                                            : i18n("and there is no kernel of that name")));
            plan.kernel = *kernel;
            if (plan.range.local.empty()) { // Each driver would choose another.
                m_grade.local = kernel->requiredGroupSize.empty() ? localSizeToSimulate(plan.range.global)
                                                                  : kernel->requiredGroupSize;
                m_grade.local.resize(plan.range.global.size());
                plan.range.local = m_grade.local;
            }
        }
        return std::make_shared<const Plan>(planMovedTo(plan, built.result->program, built.worker.device()));
    }

    void simulate()
    {
        const LabCase &labCase = *m_grade.labCase;
        const LaunchPreparer::Built built = build(true);
        const PlanPtr plan = planFor(built);
        CountedRun run = runCounted(built, plan, m_prepared.lab->limits, m_job);
        if (run.result)
            m_grade.counts = run.counts;
        if (!run.findings.empty() && (labCase.needsCleanCheck || run.failure.status == Status::Refused))
            failByFindings(std::move(run.findings));
        if (!run.failure.ok())
            throw Error(run.failure);
        requireRightOutput(*run.result);
        // Without atomics, Check has already found whatever an order could change.
        for (std::uint64_t seed = 1; seed <= (run.hasAtomics ? orderCount : 1); ++seed)
            requireRightInOrder(built, plan, seed);
        requireBudgets(run);
        noteErrors(*run.result);
    }

    void requireRightInOrder(const LaunchPreparer::Built &built, const PlanPtr &plan, std::uint64_t seed)
    {
        CountedRun run = runInOrder(built, plan, m_prepared.lab->limits, seed, m_job);
        if (!run.findings.empty() && m_grade.labCase->needsCleanCheck)
            failByFindings(std::move(run.findings));
        if (run.result && !run.result->verdict.ok())
            failWithSymptom(Verdict::Race, i18n("when the work-items take turns, {}", run.result->verdict.message),
                            translatable("the output depends on the order of the work-items, which no device promises"),
                            adviceOn(wordsOf(Verdict::Race).name));
    }

    void requireBudgets(const CountedRun &run)
    {
        std::vector<std::string> excesses;
        const CaseBudget *root = nullptr;
        for (const CaseBudget &budget : m_grade.budgets) {
            if (!budget.isMissedBy(run.counts))
                continue;
            excesses.push_back(m_grade.textOf(budget));
            root = !root || (budget.count == Count::CriticalPath && isSerial(run)) ? &budget : root;
        }
        if (root)
            failWithSymptom(Verdict::OverBudget,
                            i18n("the output is right, but the kernel takes ") + join(excesses, i18n("; and ")),
                            symptomOf(*root, run),
                            adviceOn(wordsOf(root->count).name, adviceOn(wordsOf(Verdict::OverBudget).name)));
    }

    void noteErrors(const RunResult &result)
    {
        if (const std::string closeness = result.closeness(); closeness.starts_with('('))
            m_errors = " " + closeness;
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
        static_assert(static_cast<int>(Verdict::OtherFault) - static_cast<int>(Verdict::OutOfBounds)
                      == static_cast<int>(Kind::Other));
        const auto verdict =
            static_cast<Verdict>(static_cast<int>(Verdict::OutOfBounds) + static_cast<int>(first.kind));
        std::string message =
            format("{}: {}. {}", marks[0].position(), marks[0].message, adviceOn(wordsOf(verdict).name, first.fix));
        m_fault = m_fault.value_or(std::pair(verdict, m_grade.labCase));
        failAs(verdict, std::move(message), std::move(marks));
    }

    void runOnDevice()
    {
        if (m_fault)
            failAs(m_fault->first, i18n("not run, since the kernel has a fault in '{}', so any result would be luck",
                                        m_fault->second->name));
        const LaunchPreparer::Built built = build(false);
        const PlanPtr plan = planFor(built);
        const PlanExecutor::Outputs outputs =
            PlanExecutor(built.worker, m_prepared.lab->limits.seconds, m_job).once(*plan, false);
        const RunResultPtr result = judge(plan, outputs.ran.outputs, outputs.unwritten, m_job.stop, outputs.ran.log);
        requireRightOutput(*result);
        noteErrors(*result);
    }

    const PreparedLab &m_prepared;
    const Sources &m_sources;
    const JobContext m_job;
    LaunchPreparer m_preparer{m_prepared.worker};
    WorkerPool m_workers{m_prepared.worker, false};
    std::map<std::tuple<bool, std::vector<std::string>, std::map<std::string, std::string>>, Outcome> m_builds;
    BuildResultPtr m_lastBuild;
    CaseGrade m_grade;
    std::optional<std::pair<Verdict, const LabCase *>> m_fault; ///< The first that the simulator has found.
    std::string m_errors; ///< The largest ones of a right output, unless it is exact.
};

} // namespace

Grade mark(const PreparedLab &prepared, Submission submission, const JobContext &job, Extent extent)
{
    const std::vector<LabCase> &cases = prepared.lab->cases;
    Grade grade{std::move(submission)};
    const Submission &given = grade.submission;
    const ThreadTerms terms(languageOf(given.sources.main, given.sources.mainText()).terms());
    for (const LabCase &labCase : cases)
        grade.cases.push_back({&labCase, given.rejection.value_or(Verdict::NotGraded), printable(given.note)});
    if (given.rejection) {
        for (CaseGrade &each : grade.cases)
            each.cause = wordsOf(each.verdict).title();
        return grade;
    }

    // Hidden cases come last, so that a worker that has seen their data is never asked for anything that is shown.
    std::vector<std::size_t> order(cases.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, {}, [&](std::size_t index) { return std::pair(cases[index].isHidden, !cases[index].isCounted()); });
    SubmissionGrader grader(prepared, given.sources, job);
    for (const std::size_t index : order) {
        grade.cases[index] = grader.mark(index);
        if (extent == Extent::UntilFailure && grade.cases[index].verdict != Verdict::Passed) {
            grade.cases = {grade.cases[index]};
            break;
        }
    }
    if (given.mayHaveProse && grade.verdict() == Verdict::BuildFailed) {
        Submission unclear = given;
        unclear.rejection = Verdict::Unclear;
        unclear.note = i18n("{} does not build, and may have other words around its code: {}",
                            given.sources.main.string(), grade.asStudentSeesIt().firstFailure()->message);
        return mark(prepared, std::move(unclear), job, extent);
    }
    return grade;
}

} // namespace kernelpad
