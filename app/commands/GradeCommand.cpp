#include "app/Report.h"
#include "app/commands/Commands.h"
#include "app/commands/LabJobs.h"
#include "core/features/labs/classes/ClassSummary.h"
#include "core/features/labs/classes/Gradebook.h"

namespace kernelpad {

void gradeCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys = {{"students", Json::array()}, {"out", nullptr}};
    if (flags.jobs && *flags.jobs < 1)
        fail(Status::BadInput, "--jobs must be at least 1, not {}", *flags.jobs);
    const LabRequest request{.task = LabRequest::Task::Grade,
                             .lab = openLabInLanguage(flags),
                             .submissions = flags.submissions,
                             .out = flags.folder,
                             .isSandboxed = !flags.skipsSandbox,
                             .jobs = flags.jobs ? static_cast<std::size_t>(*flags.jobs) : SIZE_MAX,
                             .options = flags.classOptions};
    GradebookPtr gradebook;
    try {
        gradebook = runLabJob(request, flags, console, report);
    } catch (const Error &error) {
        if (error.status() != Status::Refused || flags.skipsSandbox)
            throw;
        fail(Status::Refused,
             "{}. On a CPU a kernel is native code; --no-sandbox runs submissions anyway, with your user's rights",
             error.what());
    }
    for (const GradePtr &grade : gradebook->students)
        report.keys["students"].push_back(jsonOf(*grade, *request.lab));
    report.text = textOfScores(*gradebook);
    if (report.outcome.ok()) {
        report.text += "\n" + summaryText(*gradebook);
        report.keys.update(jsonOfClass(*gradebook));
        report.keys["out"] = gradebook->folder.string();
        report.outcome.message = format("graded {}; the gradebook and the feedback are in {}",
                                        formatCount(gradebook->total, "submission"), gradebook->folder.string());
        if (!gradebook->importFiles.empty())
            report.outcome.message += format(", with {} to import", join(gradebook->importFiles, " and "));
    }
}

} // namespace kernelpad
