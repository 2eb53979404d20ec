#include "app/Report.h"
#include "app/commands/Commands.h"
#include "app/commands/LabJobs.h"
#include "core/features/labs/Coursework.h"
#include "core/features/labs/LabGuard.h"
#include "core/features/labs/ReportPage.h"
#include "core/features/labs/classes/Gradebook.h"
#include "core/project/ProjectFile.h"

namespace kernelpad {
namespace {

/// A source, a project, a folder or a submitted file. Throws if `output` is a part of it, or of the lab.
Submission workOf(const std::filesystem::path &path, const Lab &lab, const std::string &output)
{
    if (std::error_code error; path.extension() == submittedEnding || std::filesystem::is_directory(path, error)) {
        Submission work = readSubmission({path.stem()}, std::filesystem::canonical(path, error), lab);
        guardOf(lab, work, path).check(output);
        return work;
    }
    const Project project = openProject(path).project;
    guardOf(lab, project).check(output);
    return submissionOf(project, lab);
}

} // namespace

void listLabsCommand(const Flags &, Console &, Report &report)
{
    report.keys["labs"] = Json::array();
    for (const std::filesystem::path &folder : courseLabs()) {
        const LabPtr lab = readLab(folder);
        report.keys["labs"].push_back({{"name", lab->id()},
                                       {"title", lab->setup.title},
                                       {"description", lab->setup.description},
                                       {"folder", lab->folder.string()}});
        for (const LabSources &version : lab->versions)
            report.keys["labs"].back()["languages"].push_back(version.language().name());
        report.text += format("{:<20}{}\n", lab->id(), lab->setup.description);
    }
    if (report.text.empty())
        fail(Status::BadInput, "the course is not installed: there is no lab in {}", courseFolder().string());
}

void startLabCommand(const Flags &flags, Console &, Report &report)
{
    const LabPtr lab = openLabInLanguage(flags);
    const Coursework work =
        Coursework::start(*lab, flags.folder.empty() ? Coursework::usualHome() : std::filesystem::path(flags.folder));
    report.keys["project"] = work.projectPath().string();
    report.outcome.message =
        format("your project is {}, and the instructions are {}", work.projectPath().string(),
               ((lab->hasSeveralLanguages ? work.lessonFolder() : lab->folder) / instructionsName).string());
}

void checkLabCommand(const Flags &flags, Console &console, Report &report)
{
    LabPtr lab = openLab(flags.lab);
    const Submission work = workOf(flags.file, *lab, flags.page.value_or(""));
    if (const LabSources *version = lab->versionFor(work.sources))
        lab = std::make_shared<const Lab>(inLanguage(*lab, version->language().name()));
    const GradebookPtr gradebook = runLabJob({.lab = lab, .work = work}, flags, console, report);
    for (const GradePtr &grade : gradebook->students) {
        report.keys["work"] = jsonOf(*grade, *lab);
        for (const CaseGrade &each : grade->cases) {
            report.text +=
                printable(format("{} {}: {}, {}\n", each.verdict == Verdict::Passed ? "✓" : "✗", each.labCase->name,
                                 wordsOf(each.verdict).title(), formatScore(each.score(), each.labCase->points)));
            const std::string details = each.details();
            for (const std::string_view line : splitLines(details))
                report.text += format("    {}\n", line);
        }
        writeIfAsked(flags.page, reportPage(*gradebook, *grade));
        if (report.outcome.ok())
            report.outcome.message = formatScore(grade->score(), lab->points()) + " points";
    }
}

void submitLabCommand(const Flags &flags, Console &, Report &report)
{
    const LabPtr lab = openLab(flags.lab);
    if (!flags.folder.ends_with(submittedEnding))
        fail(Status::BadInput, "--out must end in {}, as in your-name{}", submittedEnding, submittedEnding);
    const Submission work = workOf(flags.file, *lab, flags.folder);
    writeSubmitted(flags.folder, work, *lab);
    report.outcome.message = format("wrote {}, the one file to hand in", flags.folder);
    if (const std::string doubt = doubtAbout(work, *lab); !doubt.empty())
        report.outcome.message += format("; but {}", doubt);
}

} // namespace kernelpad
