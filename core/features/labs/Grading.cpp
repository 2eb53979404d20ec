#include "core/features/labs/Grading.h"

#include "core/base/Files.h"
#include "core/features/labs/Authoring.h"
#include "core/features/labs/PreparedLab.h"
#include "core/features/labs/authoring/Attacks.h"
#include "core/features/labs/authoring/Copies.h"
#include "core/features/labs/authoring/Validation.h"
#include "core/features/labs/classes/Gradebook.h"
#include "core/features/labs/classes/RosterMatching.h"
#include "core/features/labs/classes/Similarity.h"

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
        m_gradebook.total = 1;
        const Grade &grade = *m_gradebook.students.emplace_back(
            std::make_shared<const Grade>(mark(prepared, m_request.work, m_job).asStudentSeesIt()));
        publish();
        if (const CaseGrade *failure = grade.firstFailure())
            fail(Status::Mismatch, "{} points; '{}': {}", formatScore(grade.score(), m_lab.points()),
                 failure->labCase->name, wordsOf(failure->verdict).title());
    }

    void validate()
    {
        requireInstructorsPart(m_lab);
        const std::vector<Submission> specimens = specimensOf(m_lab);
        const PreparedLab prepared = prepare();
        markAll(prepared, specimens.size(), [&](std::size_t index) { return specimens[index]; });
        if (!m_gradebook.students[0]->firstFailure())
            attack(prepared);
        m_gradebook.remarks = reviewOf(m_gradebook, withSecretInputs(prepared, secretOf(m_lab), m_job).plans);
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
        for (const LabSources &version : m_lab.versions) {
            if (const Grade starter = mark(prepared, {.sources = version.starter}, m_job);
                !starter.firstFailure() || starter.verdict() >= Verdict::BuildFailed)
                fail(Status::BadInput, "{} {}", version.starter.main.string(),
                     starter.firstFailure() ? i18n("is of no use to students: ") + starter.firstFailure()->message
                                            : i18n("passes every case, so it is a solution"));
        }
        writeHandout(m_lab, prepared.plans, m_request.out);
    }

    void grade()
    {
        requireInstructorsPart(m_lab);
        const fs::path out = gradesFolder();
        const LabRequest::ClassOptions &options = m_request.options;
        // Gradescope gives each student's files a folder of that name.
        ClassList list =
            options.isOneStudent || (canonicalPath(m_request.submissions) / "").parent_path().filename() == "submission"
                ? classOfOne(m_request.submissions)
                : listClass(m_request.submissions, {out, m_lab.folder});
        PlatformTarget target{.assignment = options.assignment};
        if (!options.roster.empty())
            m_gradebook.missing = matchWithRoster(list, target.roster.emplace(options.roster));
        target.platform = list.platform;
        checkRoomForGrades(list, target, out);
        list.notes.push_back(list.noteOnOthers());
        list.notes.push_back(target.review(m_lab));
        for (const std::string &note : list.notes)
            warn(note);

        const PreparedLab prepared = prepareForClass(out);
        markAll(prepared, list.students.size(), [&](std::size_t index) { return submissionOf(list.students[index]); });
        m_gradebook.similar = findSimilar(m_gradebook, m_job.stop);
        warnOfStudents(out);
        writeGrades(m_gradebook, target, out);
        m_gradebook.folder = out;
        m_gradebook.importFiles = target.fileNames();
        publish();
    }

    /// Its drawn values may not suit the lab, so the variant is validated.
    void makeVariant() const
    {
        writeVariant(m_lab, m_request.out);
        const LabRequest validation{LabRequest::Task::Validate, readLab(m_request.out), m_request.device};
        Grading(m_preparer, validation, m_job).validate();
    }

private:
    fs::path gradesFolder() const
    {
        fs::path out = m_request.out.empty() ? usualGradesFolder(m_request.submissions) : m_request.out;
        // Among the submissions, it must be new or hold earlier grades, or a student would be passed over.
        std::error_code error;
        const bool isTaken = !fs::is_empty(out, error) && !error && !fs::exists(gradebookPathIn(out), error);
        if (isInside(out, m_request.submissions)
            && (isTaken || isInside(m_request.submissions, out) || !isInside(m_request.submissions, out / "..")))
            fail(Status::BadInput, "the grades need a folder of their own, which is neither the submissions' folder "
                                   "nor inside a submission");
        return out;
    }

    PreparedLab prepareForClass(const fs::path &out)
    {
        const fs::path &submissions = m_request.submissions;
        std::error_code error;
        const fs::path classFolder =
            fs::is_regular_file(submissions, error) ? canonicalPath(submissions).parent_path() : submissions;
        PreparedLab prepared =
            m_request.isSandboxed ? prepare({{m_lab.folder, classFolder, out, courseFolder()}}) : prepare();
        makeFolder(out);
        { // A long run should not end with a file that cannot be written.
            const StagedFile trial(gradebookPathIn(out), "");
        }
        m_gradebook.hasSecretInputs = m_lab.solution().has_value();
        if (m_gradebook.hasSecretInputs)
            prepared = withSecretInputs(
                prepared, m_request.options.seed.empty() ? secretOf(m_lab) : m_request.options.seed, m_job);
        else
            warn(i18n("the lab has no {}; if it is a handout, its hidden cases are missing", m_lab.solutionName()));
        for (std::size_t machine = 0; machine <= m_request.peers.size(); ++machine)
            requireSolutionsToPass(preparedOn(machine, prepared));
        return prepared;
    }

    Submission submissionOf(const Enrolment &enrolment) const
    {
        Submission read = readSubmission(enrolment.student, enrolment.listFiles, m_lab);
        // The student reads this, and need not learn where the instructor keeps the class.
        if (const std::string outer = m_request.submissions / ""; contains(read.note, outer))
            read.note.erase(read.note.find(outer), outer.size());
        return read;
    }

    void warnOfStudents(const fs::path &out)
    {
        for (const GradePtr &grade : m_gradebook.students) {
            const Submission &submission = grade->submission;
            const std::string name = submission.student.label();
            if (submission.rejection == Verdict::Unclear)
                warn(i18n("'{}' has no mark, since {}", name, printable(submission.note)));
            else if (!grade->hasMark())
                warn(i18n("'{}' is not graded in full, since a helper process or a connection failed; grade again",
                          name));
            if (!submission.rejection && !submission.note.empty())
                warn(format("'{}': {}", name, printable(submission.note)));
        }
        if (const std::vector<std::string> former = formerStudentsIn(out, m_gradebook); !former.empty())
            warn(i18n("the folder still has earlier feedback for students who now have no submission: {}",
                      printable(shortened(join(former, ", "), 1000))));
    }

    void attack(const PreparedLab &prepared)
    {
        std::vector<Attack> attacks = attacksOn(*m_lab.solution());
        m_job.report(WorkProgress{i18n("trying {} that students might give", formatCount(attacks.size(), "answer"))});
        Pieces::singly(attacks.size(), m_request.jobs)
            .run(m_job.stop, {}, [&](std::uint64_t index, std::uint64_t, std::size_t) {
                attacks[index].verdict =
                    mark(prepared, {.sources = attacks[index].sources}, m_job, Extent::UntilFailure).verdict();
            });
        m_gradebook.attacks = std::move(attacks);
    }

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
    void requireSolutionsToPass(const PreparedLab &prepared) const
    {
        for (const LabSources &version : m_lab.versions) {
            const Grade control = version.solution ? mark(prepared, {.sources = *version.solution}, m_job) : Grade();
            if (const CaseGrade *failure = control.firstFailure())
                fail(failure->verdict == Verdict::NotGraded ? Status::NoDevice : Status::BadInput,
                     "nobody is graded, since the lab's own {} fails '{}' here: {}", version.solutionName(),
                     failure->labCase->name, failure->message);
        }
    }

    void markAll(const PreparedLab &prepared, std::size_t count,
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
            auto grade = std::make_shared<const Grade>(
                mark(preparedOn(index % (1 + m_request.peers.size()), prepared), submissionAt(index), m_job));
            const std::scoped_lock lock(mutex);
            grades[index] = std::move(grade);
            report();
        });
    }

    void warn(const std::string &message)
    {
        if (!message.empty())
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
    case LabRequest::Task::Variant: return grading.makeVariant();
    case LabRequest::Task::Autograder:
        return writeAutograder(*context.request.lab, context.request.program, context.request.out, context.job.stop);
    }
}

} // namespace kernelpad
