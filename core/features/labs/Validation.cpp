#include "core/features/labs/Validation.h"

#include "core/base/Files.h"

namespace kernelpad {
namespace {

class Review
{
public:
    explicit Review(const Gradebook &gradebook)
        : m_gradebook(gradebook)
        , m_lab(*gradebook.lab)
    {}

    std::vector<Diagnostic> run()
    {
        for (const CaseGrade &each : gradeOf(m_lab.solutionName()).cases)
            reviewCase(each);
        const Grade &starter = gradeOf(m_lab.starterName());
        if (!starter.firstFailure())
            say(Severity::Error, i18n("{} passes every case", m_lab.starterName()));
        for (const CaseGrade &each : starter.cases) {
            if (each.verdict >= Verdict::BuildFailed) {
                say(Severity::Error,
                    i18n("{} must build, with the solution's arguments: {}", m_lab.starterName(), each.message));
                break;
            }
        }
        for (const WrongAnswer &answer : m_lab.wrongAnswers)
            reviewWrongAnswer(answer);
        if (trimmed(m_lab.instructions).empty())
            say(Severity::Warning, i18n("{} is missing or empty", instructionsName));
        for (const std::string &picture : m_lab.pictures()) {
            if (std::error_code error; !isInside(m_lab.folder / picture, m_lab.folder)
                                       || !std::filesystem::exists(m_lab.folder / picture, error))
                say(Severity::Error, i18n("{} shows {}, which is not in the lab's folder", instructionsName, picture));
        }
        return std::move(m_remarks);
    }

private:
    void say(Severity severity, std::string message)
    {
        m_remarks.push_back({.severity = severity, .message = std::move(message)});
    }

    const Grade &gradeOf(std::string_view file) const
    {
        return **std::ranges::find(m_gradebook.students, file,
                                   [](const GradePtr &grade) { return grade->submission.name; });
    }

    void reviewCase(const CaseGrade &grade)
    {
        const std::string &name = grade.labCase->name;
        if (grade.verdict != Verdict::Passed)
            say(Severity::Error, i18n("{} fails '{}': {}", m_lab.solutionName(), name, grade.message));
        if (grade.counts && grade.counts->back() > m_lab.limits.instructions / 2)
            say(Severity::Warning,
                i18n("in '{}', the solution takes {} of the {} that max_instructions allows, so a correct but slower "
                     "answer "
                     "may be mistaken for an endless loop",
                     name, formatCount(grade.counts->back()), formatCount(m_lab.limits.instructions)));
        if (!grade.plan)
            return;
        if (!grade.plan->script
            && trimmed(grade.labCase->setup.launch().global + grade.labCase->setup.launch().grid).empty())
            say(Severity::Error,
                i18n("'{}' has no global size, and a guess from the source may differ in a handout", name));
        for (const PlannedArgument &argument : grade.plan->arguments) {
            if (argument.isDefault)
                say(Severity::Error,
                    i18n("'{}' has no value for '{}', and a guess from the source may differ in a handout", name,
                         argument.info.name));
            if (argument.expected
                && compare(*argument.expected, *argument.expected, argument.tolerance).zerosWouldMatch)
                say(Severity::Warning,
                    i18n("in '{}', the tolerance of '{}' is so wide that zeros would pass", name, argument.info.name));
            if (argument.noInit && !argument.expected && !grade.plan->script)
                say(Severity::Warning, i18n("in '{}', the output '{}' has no expectation", name, argument.info.name));
        }
    }

    void reviewWrongAnswer(const WrongAnswer &answer)
    {
        const CaseGrade *failure = gradeOf(answer.file).firstFailure();
        if (!failure)
            say(Severity::Error, i18n("{} is listed as wrong, but passes every case", answer.file));
        else if (failure->verdict != answer.verdict
                 || (!areMessagesTranslated() && !contains(failure->details(), answer.says)))
            say(Severity::Error,
                i18n("{} should fail as {}{}, but fails '{}' as {}: {}", answer.file, wordsOf(answer.verdict).name,
                     answer.says.empty() ? "" : i18n(" with '{}'", answer.says), failure->labCase->name,
                     wordsOf(failure->verdict).name, failure->message));
        else if (areMessagesTranslated() && !answer.says.empty())
            say(Severity::Warning,
                i18n("'says' of {} is English, so only 'kernelpad lab validate' tests it", answer.file));
    }

    const Gradebook &m_gradebook;
    const Lab &m_lab;
    std::vector<Diagnostic> m_remarks;
};

} // namespace

std::vector<Submission> specimensOf(const Lab &lab)
{
    if (!lab.solution)
        fail(Status::BadInput, "the lab has no {} to validate it with; a handout has none", lab.solutionName());
    std::vector<Submission> specimens{{lab.solutionName(), *lab.solution}, {lab.starterName(), lab.starter}};
    for (const WrongAnswer &answer : lab.wrongAnswers) {
        if (std::ranges::count(specimens, answer.file, &Submission::name) == 0)
            specimens.push_back({answer.file, gatherSources(answer.file, readerOf(lab.folder), lab.includeFolders())});
    }
    return specimens;
}

std::vector<Diagnostic> reviewOf(const Gradebook &gradebook)
{
    return Review(gradebook).run();
}

} // namespace kernelpad
