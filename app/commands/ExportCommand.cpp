#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/export/ExportRequest.h"

namespace kernelpad {

void exportCommand(const Flags &flags, Console &console, Report &report)
{
    if (flags.folder.empty())
        fail(Status::BadInput, "--out needs the name of a folder");
    const auto [launch, build] = openAndBuild(flags, true, console, report);
    flags.checkNames(build->program.subjectOf(launch.project.setup));
    const bool isCpp = flags.language == "cpp";
    const ExportRequest request{launch,
                                {isCpp ? ExportOptions::Language::Cpp : ExportOptions::Language::Python, flags.folder,
                                 flags.replaces, flags.exportsFunction}};
    if (flags.exportsFunction) {
        std::optional<ExportedFunction> function;
        console.execute(request, function, report);
        report.keys["files"] = {function->file.filename()};
        report.outcome.message = function->text();
        return;
    }

    const QObject scope;
    QObject::connect(&console.engine(), &Engine::noted, &scope, [&](JobId, const std::vector<std::string> &notes) {
        for (const std::string &note : notes)
            report.addDiagnostics({{.severity = Severity::Note, .message = "the program: " + note}});
    });
    QObject::connect(&console.engine(), &Engine::planned, &scope,
                     [&](JobId, const PlanPtr &plan) { reportPlan(*plan, request.project.setup, report); });
    console.await(console.engine().start(request));
    report.keys["files"] = request.exporting.programFiles(launch.project);
    report.outcome.message =
        format("wrote {}; in that folder, {} runs it", flags.folder, request.exporting.command(launch.project));
}

} // namespace kernelpad
