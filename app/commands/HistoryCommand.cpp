#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/measure/HistoryFile.h"
#include "core/features/measure/Json.h"
#include "core/features/measure/Tables.h"

namespace kernelpad {
namespace {

void restore(const Flags &flags, History &history, Report &report)
{
    const Project current = openProject(flags.file).project;
    const Version version = history.at(*flags.restore);
    if (version.hasOtherHeadersIn(current))
        report.addDiagnostics({{.severity = Severity::Warning,
                                .message = "a header has changed since that version, and is left as it is"}});
    if (current.path.empty() && version.setup().forRunning() != Setup{.kernel = version.kernel})
        report.addDiagnostics(
            {{.severity = Severity::Warning,
              .message = "a source file cannot store that version's values, so only its code is restored"}});
    // A script that the project has stopped using is in no version, so replacing it would lose it.
    const Project restored = version.restoredIn(current);
    if (!current.path.empty() && !current.setup.script() && restored.setup.script()
        && std::filesystem::exists(restored.scriptPath())
        && TextFile::read(restored.scriptPath(), maxSourceBytes).text != restored.setup.scriptText())
        fail(Status::BadInput, "nothing is restored, since that version's script would replace {}; move it away first",
             restored.scriptPath().string());
    int kept = 0;
    history = changeHistory(flags.historyPath(), [&](History &stored) { kept = stored.keep(current); });
    if (kept != 0)
        report.text += format("the files' previous contents are kept as version {}\n", kept);
    saveProject(restored);
    report.outcome.message = format("restored version {}", version.number);
}

} // namespace

void historyCommand(const Flags &flags, Console &, Report &report)
{
    report.keys = {{"versions", Json::array()}, {"baseline", nullptr}};
    flags.open(); // A misspelt name is no project without versions.
    History history = loadHistory(flags.historyPath());
    report.outcome.message = history.versions().empty() ? "there are no versions yet; bench --record adds one"
                                                        : formatCount(history.versions().size(), "version");
    if (flags.pin) {
        const int baseline = *flags.pin == 0 ? 0 : history.at(*flags.pin).number;
        if (baseline != history.baseline)
            history = changeHistory(flags.historyPath(), [&](History &stored) { stored.baseline = baseline; });
        report.outcome.message =
            history.baseline ? format("version {} is the baseline", history.baseline) : "no version is the baseline";
    }
    if (flags.restore)
        restore(flags, history, report);

    std::vector<std::vector<std::string>> rows{{"version", "when", "changed", "median", "output", ""}};
    for (const Version &version : history.versions()) {
        if (flags.json) // It has each version's whole source and values.
            report.keys["versions"].push_back(jsonOf(version));
        rows.push_back({std::to_string(version.number), version.time, shortened(history.changesIn(version), 30),
                        version.timing.samples ? formatDuration(version.timing.time.median) : "",
                        std::string(version.correctness.name()),
                        version.number == history.baseline ? "the baseline"
                        : version.timeComparison           ? version.timeComparison->text()
                                                           : ""});
    }
    if (history.baseline)
        report.keys["baseline"] = history.baseline;
    report.text += history.versions().empty() ? "" : alignedTable(rows);
    writeIfAsked(flags.csv, csvOf(history));
}

} // namespace kernelpad
