#include "app/commands/LabJobs.h"

#include "app/Console.h"
#include "app/Report.h"
#include "core/model/DeviceChoice.h"

namespace kernelpad {

LabPtr openLabInLanguage(const Flags &flags)
{
    if (flags.labLanguage.empty())
        return openLab(flags.lab);
    Lab lab = inLanguage(*openLab(flags.lab), flags.labLanguage);
    lab.versions.resize(1);
    return std::make_shared<const Lab>(std::move(lab));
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
        rows.push_back({grade->submission.student.label(),
                        grade->hasMark() ? formatScore(grade->score(), gradebook.lab->points()) : "no mark",
                        grade->verdict() == Verdict::Unclear ? std::string(wordsOf(Verdict::Unclear).title())
                        : failure ? format("{}, in '{}'", wordsOf(failure->verdict).title(), failure->labCase->name)
                                  : "passed"});
    }
    return printable(alignedTable(rows));
}

} // namespace kernelpad
