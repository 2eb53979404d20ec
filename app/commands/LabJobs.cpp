#include "app/commands/LabJobs.h"

#include "app/Console.h"
#include "app/Report.h"
#include "core/model/DeviceChoice.h"

namespace kernelpad {

LabPtr openLab(const std::string &name)
{
    std::error_code error;
    for (const std::filesystem::path &folder : courseLabs()) {
        if (folder.filename() == name && !std::filesystem::exists(std::filesystem::path(name) / labFileName, error))
            return readLab(folder);
    }
    return readLab(name);
}

GradebookPtr runLabJob(LabRequest request, const Flags &flags, Console &console, Report &report)
{
    useTerms(request.lab->language().terms());
    const std::vector<PlatformInfo> platforms = console.platforms();
    request.device = chooseDevice(platforms, flags.device);
    request.peers = peersOf(request.device, platforms);
    GradebookPtr last;
    const QObject scope;
    console.engine().onPublished<GradebookPtr>(&scope, [&](JobId, const GradebookPtr &gradebook) { last = gradebook; });
    const Outcome outcome = attempt([&] { console.await(console.engine().start(std::move(request))); });
    if (!last && !outcome.ok())
        throw Error(outcome);
    report.addDiagnostics(last ? last->remarks : std::vector<Diagnostic>());
    report.endWith(outcome);
    return last;
}

std::string textOfScores(const Gradebook &gradebook)
{
    std::vector<std::vector<std::string>> rows;
    for (const GradePtr &grade : gradebook.students) {
        const CaseGrade *failure = grade->firstFailure();
        rows.push_back(
            {grade->submission.name, formatScore(grade->score(), gradebook.lab->points()),
             failure ? format("{}, in '{}'", wordsOf(failure->verdict).title(), failure->labCase->name) : "passed"});
    }
    return printable(alignedTable(rows));
}

} // namespace kernelpad
