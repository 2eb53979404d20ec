#include "core/features/labs/Grading.h"

#include "core/base/Files.h"
#include "core/features/labs/Authoring.h"
#include "core/features/labs/Gradebook.h"
#include "core/features/labs/PreparedLab.h"
#include "core/features/labs/Validation.h"

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

class Grading
{
public:
    Grading(LaunchPreparer &preparer, const LabRequest &request, const JobContext &job)
        : m_preparer(preparer)
        , m_request(request)
        , m_lab(*request.lab)
        , m_job(job)
        , m_gradebook{request.lab, request.device}
    {}

    void check()
    {
        const PreparedLab prepared = prepare();
        m_job.report(WorkProgress{i18n("checking the cases")});
        markAll(prepared, 1, false, [&](std::size_t) { return m_request.work; });
        const Grade &grade = *m_gradebook.students[0];
        if (const CaseGrade *failure = grade.firstFailure())
            fail(Status::Mismatch, "{} points; '{}': {}", formatScore(grade.score(), m_lab.points()),
                 failure->labCase->name, wordsOf(failure->verdict).title());
    }

    void validate()
    {
        const std::vector<Submission> specimens = specimensOf(m_lab);
        markAll(prepare(), specimens.size(), true, [&](std::size_t index) { return specimens[index]; });
        m_gradebook.remarks = reviewOf(m_gradebook);
        publish();
        if (const auto errors = std::ranges::count(m_gradebook.remarks, Severity::Error, &Diagnostic::severity))
            fail(Status::Mismatch, "the lab has {}", formatCount(errors, "error"));
    }

    void handOut()
    {
        requireUnusedFolder(m_request.out);
        if (isInside(m_request.out, m_lab.folder))
            fail(Status::BadInput, "a handout cannot be written inside its lab's folder");
        const PreparedLab prepared = prepare();
        if (const Grade starter = mark(prepared, {"", m_lab.starter}, false, m_job);
            !starter.firstFailure() || starter.verdict() >= Verdict::BuildFailed)
            fail(Status::BadInput, "{} {}", m_lab.starterName(),
                 starter.firstFailure() ? i18n("is of no use to students: ") + starter.firstFailure()->message
                                        : i18n("passes every case, so it is a solution"));
        writeHandout(m_lab, prepared.plans, m_request.out);
    }

    void grade()
    {
        const fs::path out = m_request.out.empty() ? usualGradesFolder(m_request.submissions) : m_request.out;
        // Among the submissions, it must be new or hold earlier grades, or a student would be passed over.
        std::error_code error;
        const bool isTaken = !fs::is_empty(out, error) && !error && !fs::exists(gradebookPathIn(out), error);
        if (isInside(out, m_request.submissions)
            && (isTaken || isInside(m_request.submissions, out) || !isInside(m_request.submissions, out / "..")))
            fail(Status::BadInput, "the grades need a folder of their own, which is neither the submissions' folder "
                                   "nor inside a submission");
        const Roster roster = listSubmissions(m_request.submissions, {out, m_lab.folder});
        checkRoomForGrades(roster, out);
        for (const std::string &note : roster.notes)
            warn(note);
        if (!m_lab.solution)
            warn(i18n("the lab has no {}; if it is a handout, its hidden cases are missing", m_lab.solutionName()));

        const PreparedLab prepared =
            m_request.isSandboxed ? prepare({{m_lab.folder, m_request.submissions, out, courseFolder()}}) : prepare();
        makeFolder(out);
        { // A long run should not end with a file that cannot be written.
            const StagedFile trial(gradebookPathIn(out), "");
        }
        for (std::size_t machine = 0; machine <= m_request.peers.size(); ++machine)
            requireSolutionToPass(preparedOn(machine, prepared));
        markAll(prepared, roster.students.size(), false,
                [&](std::size_t index) { return readSubmission(roster.students[index], m_lab); });
        for (const GradePtr &grade : m_gradebook.students) {
            if (std::ranges::count(grade->cases, Verdict::NotGraded, &CaseGrade::verdict) > 0)
                warn(i18n("'{}' is not graded in full, since a helper process or a connection failed; grade again",
                          grade->submission.name));
            if (!grade->submission.rejection && !grade->submission.note.empty())
                warn(format("'{}': {}", grade->submission.name, printable(grade->submission.note)));
        }
        if (const std::vector<std::string> former = formerStudentsIn(out, m_gradebook); !former.empty())
            warn(i18n("the folder still has earlier feedback for students who now have no submission: {}",
                      printable(shortened(join(former, ", "), 1000))));
        writeGrades(m_gradebook, out);
        m_gradebook.folder = out;
        publish();
    }

private:
    PreparedLab prepare(const std::optional<std::vector<fs::path>> &secrets = {}) const
    {
        m_job.report(WorkProgress{i18n("preparing the cases")});
        return prepareLab(m_preparer, m_request.lab, m_request.device, secrets, m_job);
    }

    PreparedLab preparedOn(std::size_t machine, PreparedLab prepared) const
    {
        prepared.device = machine == 0 ? prepared.device : m_request.peers[machine - 1];
        return prepared;
    }

    /// Otherwise a fault of the lab, the driver or the sandbox would cost the whole class its marks.
    void requireSolutionToPass(const PreparedLab &prepared) const
    {
        const Grade control = m_lab.solution ? mark(prepared, {"", *m_lab.solution}, true, m_job) : Grade();
        if (const CaseGrade *failure = control.firstFailure())
            fail(failure->verdict == Verdict::NotGraded ? Status::NoDevice : Status::BadInput,
                 "nobody is graded, since the lab's own {} fails '{}' here: {}", m_lab.solutionName(),
                 failure->labCase->name, failure->message);
    }

    void markAll(const PreparedLab &prepared, std::size_t count, bool showsHidden,
                 const std::function<Submission(std::size_t)> &submissionAt)
    {
        m_gradebook.total = count;
        std::vector<GradePtr> grades(count);
        std::mutex mutex;
        const auto report = [&] {
            m_gradebook.students.clear();
            std::ranges::copy_if(grades, std::back_inserter(m_gradebook.students),
                                 [](const GradePtr &grade) { return grade != nullptr; });
            publish();
            if (count > 1)
                m_job.report(WorkProgress{
                    i18n("grading: {} of {}", formatCount(m_gradebook.students.size()), formatCount(count)),
                    double(m_gradebook.students.size()) / double(count)});
        };
        report();
        Pieces::singly(count, m_request.jobs).run(m_job.stop, {}, [&](std::uint64_t index, std::uint64_t, std::size_t) {
            auto grade = std::make_shared<const Grade>(mark(preparedOn(index % (1 + m_request.peers.size()), prepared),
                                                            submissionAt(index), showsHidden, m_job));
            const std::scoped_lock lock(mutex);
            grades[index] = std::move(grade);
            report();
        });
    }

    void warn(const std::string &message)
    {
        m_gradebook.remarks.push_back({.severity = Severity::Warning, .message = message});
    }
    void publish() const { m_job.publish(std::make_shared<const Gradebook>(m_gradebook)); }

    LaunchPreparer &m_preparer;
    const LabRequest &m_request;
    const Lab &m_lab;
    const JobContext &m_job;
    Gradebook m_gradebook;
};

} // namespace

void execute(const JobScope<LabRequest> &context)
{
    Grading grading(context.preparer, context.request, context.job);
    switch (context.request.task) {
    case LabRequest::Task::Check: return grading.check();
    case LabRequest::Task::Validate: return grading.validate();
    case LabRequest::Task::Handout: return grading.handOut();
    case LabRequest::Task::Grade: return grading.grade();
    }
}

} // namespace kernelpad
