#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "app/commands/LabJobs.h"
#include "core/features/labs/Authoring.h"
#include "core/features/labs/authoring/Copies.h"
#include "core/features/labs/classes/Gradebook.h"

namespace kernelpad {
namespace {

std::pair<Project, LabCase> projectAsCase(const Flags &flags, Console &console, Report &report)
{
    LabCase labCase = flags.labCase();
    const auto [request, build] = openAndBuild(flags, true, console, report);
    PlanPtr plan;
    const QObject scope;
    QObject::connect(&console.engine(), &Engine::planned, &scope, [&](JobId, const PlanPtr &made) { plan = made; });
    console.await(console.engine().plan(request, build));
    flags.checkNames(plan->kernel);
    labCase.setup = setupForCase(request.project.setup, *plan);
    return {request.project, labCase};
}

} // namespace

void makeLabCommand(const Flags &flags, Console &console, Report &report)
{
    auto [project, labCase] = projectAsCase(flags, console, report);
    labCase.setup.title = flags.title.value_or(labCase.setup.title);
    for (const std::string &note : makeLab(flags.folder, project, labCase))
        report.addDiagnostics({{.severity = Severity::Note, .message = note}});
    report.outcome.message = format("made the lab {}; test it with kernelpad lab validate", flags.folder);
}

void addCaseCommand(const Flags &flags, Console &console, Report &report)
{
    const LabPtr lab = readLab(flags.lab);
    const auto [project, labCase] = projectAsCase(flags, console, report);
    addCase(*lab, labCase, project.folder());
    report.outcome.message = format("the lab has {} now", formatCount(lab->cases.size() + 1, "case"));
}

void validateLabCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys["answers"] = Json::array();
    const LabPtr lab = openLab(flags.lab);
    const GradebookPtr gradebook = runLabJob({LabRequest::Task::Validate, lab}, flags, console, report);
    for (const GradePtr &grade : gradebook->students) {
        report.keys["answers"].push_back(jsonOf(*grade, *lab));
        if (grade->submission.student.name != lab->solutionName())
            continue;
        std::vector<std::vector<std::string>> rows{{"the solution's counts"}};
        for (const NameAndTitle &count : countWords)
            rows.push_back({std::string(count.name)});
        for (std::size_t index = 0; index < grade->cases.size(); ++index) {
            const std::optional<Counts> &counts = grade->cases[index].counts;
            rows[0].push_back(format("case {}", index + 1));
            for (std::size_t count = 0; count < countWords.size(); ++count)
                rows[count + 1].push_back(counts ? formatCount(counts->values.at(count)) : "");
        }
        for (auto &row : rows)
            row.emplace_back();
        report.text += alignedTable(rows) + "\n";
    }
    report.text += textOfScores(*gradebook);
    report.keys["attacks"] = Json::array();
    for (const Attack &attack : gradebook->attacks)
        report.keys["attacks"].push_back({{"answer", attack.description}, {"status", wordsOf(attack.verdict).name}});
    report.text += format("also tried: {} made from the solution\n", formatCount(gradebook->attacks.size(), "answer"));
    if (report.outcome.ok())
        report.outcome.message = format("the lab is sound: {} for {} points", formatCount(lab->cases.size(), "case"),
                                        formatPoints(lab->points()));
}

void handoutCommand(const Flags &flags, Console &console, Report &report)
{
    runLabJob({.task = LabRequest::Task::Handout, .lab = openLab(flags.lab), .out = flags.folder}, flags, console,
              report);
    report.outcome.message = format("wrote {}, without the solution and the hidden cases", flags.folder);
}

void variantCommand(const Flags &flags, Console &console, Report &report)
{
    runLabJob({.task = LabRequest::Task::Variant, .lab = openLab(flags.lab), .out = flags.folder}, flags, console,
              report);
    if (report.outcome.ok())
        report.outcome.message =
            format("wrote and validated {}; keep it private, and give students its handout", flags.folder);
}

void autograderCommand(const Flags &flags, Console &, Report &report)
{
    writeAutograder(*openLab(flags.lab), flags.programArchive, flags.folder);
    if (flags.programArchive.empty())
        report.addDiagnostics({{.severity = Severity::Warning,
                                .message = "without --archive, the autograder needs a base image that has Kernelpad"}});
    report.outcome.message = format("wrote {}, which Gradescope takes under Configure Autograder", flags.folder);
}

} // namespace kernelpad
