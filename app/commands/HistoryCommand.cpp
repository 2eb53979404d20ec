#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/measure/HistoryFile.h"
#include "core/features/measure/Json.h"
#include "core/features/measure/Tables.h"
#include "core/features/measure/VersionDifference.h"
#include <cmath>

namespace kernelpad {
namespace {

void restore(const Flags &flags, History &history, Report &report)
{
    const Project current = openProject(flags.file).project;
    const Version version = history.named(*flags.restore);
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

void rename(const Flags &flags, History &history, Report &report)
{
    const std::string &text = *flags.versionName;
    const std::size_t sign = text.find('=');
    if (sign == std::string::npos)
        fail(Status::BadInput, "--name takes a version and its name, as in 3=tiled");
    const int number = history.named(text.substr(0, sign)).number;
    history =
        changeHistory(flags.historyPath(), [&](History &stored) { stored.rename(number, text.substr(sign + 1)); });
    const std::string &name = history.at(number).name;
    report.outcome.message =
        name.empty() ? format("version {} has no name", number) : format("version {} is '{}'", number, name);
}

void reportDifference(const std::vector<std::string> &names, const History &history, Report &report)
{
    const Version &later = history.named(names.back());
    if (names.size() == 1 && &later == history.versions().data())
        fail(Status::BadInput, "version {} is the first, so name a second one to compare it with", later.number);
    const Version &earlier = names.size() == 1 ? *(&later - 1) : history.named(names.front());
    report.text = differenceBetween(earlier, later);
    report.keys["diff"] = {{"from", earlier.number}, {"to", later.number}, {"text", report.text}};
    report.outcome.message =
        format("{} from version {} to version {}", report.text.empty() ? "nothing changed" : "the changes",
               earlier.number, later.number);
}

Json entryOf(const Version &version, const History &history)
{
    Json entry = jsonOf(version);
    entry["to_baseline"] = nullptr;
    if (const auto ratio = history.ratioOf(version))
        entry["to_baseline"] = {{"ratio", ratio->ratio.median},
                                {"own_ns", std::llround(ratio->own)},
                                {"baseline_ns", std::llround(ratio->baseline)},
                                {"interleaved", ratio->isFromTurns()}};
    return entry;
}

} // namespace

void historyCommand(const Flags &flags, Console &, Report &report)
{
    report.keys = {{"versions", Json::array()}, {"baseline", nullptr}};
    flags.open(); // A misspelt name is no project without versions.
    History history = loadHistory(flags.historyPath());
    report.outcome.message = history.versions().empty() ? "there are no versions yet; bench --record adds one"
                                                        : formatCount(history.versions().size(), "version");
    if (flags.versionName)
        rename(flags, history, report);
    if (flags.pin) {
        const int baseline = *flags.pin == "0" ? 0 : history.named(*flags.pin).number;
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
            report.keys["versions"].push_back(entryOf(version, history));
        const auto ratio = history.ratioOf(version);
        rows.push_back({std::string(trimmed(format("{} {}", version.name, version.number))), version.time,
                        shortened(history.changesIn(version), 30),
                        version.timing.samples ? formatDuration(version.timing.time.median) : "",
                        std::string(version.correctness.name()),
                        version.number == history.baseline ? "the baseline"
                        : ratio                            ? ratio->text()
                        : version.timeComparison           ? version.timeComparison->text()
                                                           : ""});
    }
    if (history.baseline)
        report.keys["baseline"] = history.baseline;
    report.text += history.versions().empty() ? "" : alignedTable(rows);
    if (!flags.comparedVersions.empty())
        reportDifference(flags.comparedVersions, history, report);
    writeIfAsked(flags.csv, csvOf(history));
}

} // namespace kernelpad
