#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/tune/T4Results.h"
#include "core/features/tune/TuneRequest.h"
#include "core/features/tune/TuningReport.h"

namespace kernelpad {
namespace {

std::string textOf(const Tuning &tuning)
{
    std::vector<Trial> trials = tuning.trials;
    std::ranges::stable_sort(trials, {}, &Trial::rank);
    std::vector<std::vector<std::string>> rows(1);
    for (const Axis &axis : tuning.space.axes)
        rows[0].push_back(axis.name);
    rows[0].insert(rows[0].end(), {"result", "median", "", "to best", ""});
    for (const Trial &trial : trials) {
        const Interval &time = trial.timing.time;
        std::vector<std::string> &row = rows.emplace_back(trial.values);
        row.insert(row.end(), {std::string(trial.summary()), trial.isTimed() ? formatDuration(time.median) : "",
                               time.confidence >= wantedConfidence ? formatSpread(time) : "",
                               trial.ratio.median > 0 ? format("{:.2f}×", trial.ratio.median) : "",
                               trial.isTimed() ? formatRates(trial.work, time.median) : trial.outcome.message});
    }
    return alignedTable(rows);
}

void apply(const Flags &flags, const Setup &measured, const Tuning &tuning, Report &report)
{
    if (tuning.isUntunedFaster()) {
        report.addDiagnostics(
            {{.severity = Severity::Warning, .message = "nothing is applied, since the project is faster as it is"}});
        return;
    }
    // The winner won with the flags that say how the kernel is built and launched. Those for its inputs are left out.
    Project project = openProject(flags.file).project;
    Setup &setup = project.setup;
    std::tie(setup.kernel, setup.defines, setup.options) =
        std::tie(measured.kernel, measured.defines, measured.options);
    setup.setLaunch(measured.launch()); // A script stays as it is in its file, which may have been edited meanwhile.
    for (const auto &[name, value] : measured.parameters) {
        if (!setup.parameters.find(name))
            setup.parameters[name] = value;
    }
    setup = tuning.applied(*tuning.best().front(), setup);
    saveProject(project, false, false);
    report.text += format("applied to {}\n", flags.file);
}

void reportTuning(const Flags &flags, const Tuning &tuning, Report &report)
{
    report.keys.update(jsonOf(tuning));
    report.text += textOf(tuning);
    writeIfAsked(flags.csv, csvOf(tuning));
    if (flags.t4)
        writeIfAsked(flags.t4, t4TextOf(tuning));
    if (report.outcome.ok())
        report.outcome.message = tuning.text();
}

void replay(const Flags &flags, const std::string &file, Console &console, Report &report)
{
    if (!flags.file.empty() || flags.applies || !flags.sweeps.empty() || !flags.constraints.empty())
        fail(Status::BadInput, "--replay takes its whole space from the recorded file, so it goes with no project, "
                               "--sweep, --constraint or --apply");
    OutputGuard guard;
    guard.protect(file, "the recorded file");
    for (const auto &output : {flags.csv, flags.t4}) {
        if (output) {
            guard.check(*output);
            guard.protect(*output, "the file of --csv");
        }
    }
    RecordedSweepRequest request{{}, file};
    request.project.setup.tune.budget = flags.budget.value_or("");
    request.project.setup.seed = flags.seed.value_or(0);
    std::optional<TuningPtr> replayed;
    report.endWith(attempt([&] { console.execute(request, replayed, report); }));
    if (replayed)
        reportTuning(flags, **replayed, report);
}

} // namespace

void tuneCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys = {{"configurations", Json::array()}, {"best", Json::array()}};
    if (flags.replay) {
        replay(flags, *flags.replay, console, report);
        return;
    }
    if (flags.file.empty())
        fail(Status::BadInput, "FILE is required, unless --replay names recorded results");
    if (flags.applies && !isProjectPath(flags.file))
        fail(Status::BadInput, "--apply needs a .kpad file, since a source file cannot store the tuned values");

    // The source may not build without the defines that are swept, and then only the flags' names cannot be checked.
    const LaunchRequest launch = openRequest(flags, true, console, report);
    const TuneRequest request{launch, console.peersOf(launch.device), flags.isFresh};
    std::optional<TuningPtr> measured;
    std::optional<Outcome> misnamed;
    const QObject scope;
    console.engine().onPublished<TuningPtr>(&scope, [&](JobId, const TuningPtr &snapshot) {
        if (const auto &kernel = snapshot->kernel; kernel && !misnamed) {
            misnamed = attempt([&] { flags.checkNames(*kernel); });
            if (!misnamed->ok())
                console.engine().stop();
        }
    });
    const Outcome outcome = attempt([&] { console.execute(request, measured, report); });
    if (misnamed && !misnamed->ok())
        throw Error(*misnamed);
    report.endWith(outcome);
    if (!measured)
        return;

    const Tuning &tuning = **measured;
    reportTuning(flags, tuning, report);
    report.keys["parameters"] = request.project.setup.parameters.names();
    for (const std::string &note : tuning.notes)
        report.addDiagnostics({{.severity = Severity::Warning, .message = note}});
    if (const auto resumed = std::ranges::count_if(tuning.trials, &Trial::isResumed); resumed > 0)
        report.text +=
            format("{} came from a stopped sweep; --fresh starts anew\n", formatCount(resumed, "configuration"));
    if (outcome.status == Status::Cancelled)
        report.outcome.message += "; the same command resumes the sweep";
    if (outcome.ok() && flags.applies)
        apply(flags, request.project.setup, tuning, report);
}

} // namespace kernelpad
