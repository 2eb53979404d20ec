#include "core/features/labs/authoring/Validation.h"

#include "core/base/Files.h"

namespace kernelpad {
namespace {

Buffer filledWithFirst(Buffer buffer)
{
    std::vector<std::byte> bytes;
    for (std::uint64_t element = 0; element < buffer.count(); ++element)
        bytes.insert(bytes.end(), buffer.bytes->data(), buffer.bytes->data() + buffer.type.size);
    buffer.bytes = std::make_shared<Bytes>(std::span<const std::byte>(bytes));
    return buffer;
}

class Review
{
public:
    explicit Review(const Gradebook &gradebook)
        : m_gradebook(gradebook)
        , m_lab(*gradebook.lab)
    {}

    std::vector<Diagnostic> run(const std::vector<std::shared_ptr<const Plan>> &drawn)
    {
        for (const LabSources &version : m_lab.versions)
            reviewVersion(version);
        for (std::size_t index = 0; const CaseGrade &each : gradeOf(m_lab.solutionName()).cases) {
            reviewCase(each);
            if (each.plan)
                reviewShortcuts(each, *drawn.at(index));
            ++index;
        }
        for (const SampleAnswer &answer : m_lab.sampleAnswers)
            reviewSample(answer);
        reviewAttacks();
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
                                   [](const GradePtr &grade) { return grade->submission.student.name; });
    }

    void reviewVersion(const LabSources &version)
    {
        for (const CaseGrade &each : gradeOf(version.solutionName()).cases) {
            if (each.verdict != Verdict::Passed)
                say(Severity::Error,
                    i18n("{} fails '{}': {}", version.solutionName(), each.labCase->name, each.message));
        }
        const std::string starterName = version.starter.main;
        const Grade &starter = gradeOf(starterName);
        if (!starter.firstFailure())
            say(Severity::Error, i18n("{} passes every case", starterName));
        const auto isUseless = [](const CaseGrade &each) { return each.verdict >= Verdict::BuildFailed; };
        if (const auto useless = std::ranges::find_if(starter.cases, isUseless); useless != starter.cases.end())
            say(Severity::Error,
                i18n("{} must build, with the solution's arguments: {}", starterName, useless->message));
    }

    /// Whether a kernel could pass the case without looking at its inputs.
    void reviewShortcuts(const CaseGrade &grade, const Plan &drawn)
    {
        bool isConstant = true;
        bool isForeseen = !grade.labCase->isHidden;
        std::uint64_t values = 0;
        for (std::size_t index = 0; const PlannedArgument &argument : grade.plan->arguments) {
            const std::optional<Buffer> &secret = drawn.arguments.at(index++).expected;
            if (!argument.expected || !secret)
                continue;
            const auto wouldPass = [&](const Buffer &output) {
                return output.isLike(*secret) && compare(output, *secret, argument.tolerance).mismatches.count == 0;
            };
            values += secret->valueCount();
            isConstant = isConstant && wouldPass(filledWithFirst(*argument.expected));
            isForeseen = isForeseen && wouldPass(*argument.expected);
        }
        if (isConstant && values > 1)
            say(Severity::Warning, i18n("an answer that stores one constant everywhere has the right output in '{}'",
                                        grade.labCase->name));
        else if (isForeseen)
            say(Severity::Warning,
                i18n("an answer with hard-coded outputs passes '{}', since grading cannot draw new inputs for it. Use "
                     "random inputs, and expect a formula or the solution's output",
                     grade.labCase->name));
    }

    void reviewAttacks()
    {
        const auto limitsSerialWork = [](const LabCase &labCase) {
            return labCase.budgets.find("critical_path") || labCase.budgets.find("active_lanes")
                   || labCase.budgets.find("item_outputs");
        };
        if (std::ranges::count(m_gradebook.attacks, Attack::Kind::Serial, &Attack::kind) == 0
            && std::ranges::none_of(m_lab.cases, limitsSerialWork))
            say(Severity::Warning,
                i18n("no case has a budget for critical_path, so a serial answer may get full marks"));
        for (const Attack &attack : m_gradebook.attacks) {
            if (attack.kind == Attack::Kind::Exact && attack.verdict == Verdict::Mismatch)
                say(Severity::Warning,
                    i18n("{} fails, so a tolerance is too tight for a more exact answer", attack.description));
            else if (attack.kind == Attack::Kind::Serial && attack.verdict == Verdict::Passed)
                say(Severity::Warning,
                    i18n("{} gets full marks; give a case a budget for critical_path", attack.description));
            else if (attack.kind == Attack::Kind::Mutant && attack.verdict == Verdict::Passed)
                say(Severity::Note,
                    i18n("{} gets full marks; if that is a mistake, add a case that shows it", attack.description));
        }
    }

    void reviewCase(const CaseGrade &grade)
    {
        const std::string &name = grade.labCase->name;
        if (grade.counts && (*grade.counts)[Count::Instructions] > m_lab.limits.instructions / 2)
            say(Severity::Warning,
                i18n("in '{}', the solution takes {} of the {} that max_instructions allows, so a correct but slower "
                     "answer "
                     "may be mistaken for an endless loop",
                     name, formatCount((*grade.counts)[Count::Instructions]), formatCount(m_lab.limits.instructions)));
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

    void reviewSample(const SampleAnswer &answer)
    {
        const CaseGrade *failure = gradeOf(answer.file).firstFailure();
        if (answer.verdict == Verdict::Passed) {
            if (failure)
                say(Severity::Error, i18n("{} is listed as right, but fails '{}': {}", answer.file,
                                          failure->labCase->name, failure->message));
        } else if (!failure)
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
    std::vector<Submission> specimens;
    for (const LabSources &version : lab.versions) {
        if (!version.solution)
            fail(Status::BadInput, "the lab has no {} to validate it with; a handout has none", version.solutionName());
        specimens.push_back({{version.solutionName()}, *version.solution});
        specimens.push_back({{version.starter.main}, version.starter});
    }
    for (const SampleAnswer &answer : lab.sampleAnswers) {
        if (std::ranges::none_of(specimens, [&](const Submission &each) { return each.student.name == answer.file; }))
            specimens.push_back(
                {{answer.file}, gatherSources(answer.file, readerOf(lab.folder), lab.includeFolders())});
    }
    return specimens;
}

std::vector<Diagnostic> reviewOf(const Gradebook &gradebook, const std::vector<std::shared_ptr<const Plan>> &drawn)
{
    return Review(gradebook).run(drawn);
}

} // namespace kernelpad
