#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/measure/HistoryFile.h"
#include "core/features/measure/Json.h"
#include "core/features/measure/MeasureRequests.h"
#include "core/features/measure/Tables.h"
#include "core/languages/Language.h"

namespace kernelpad {
namespace {

/// Those that the flags name, or else those of the project.
std::vector<ComparisonTarget> targetsOf(const Flags &flags, const Project &project, const History &history)
{
    if (flags.targets.empty())
        return ComparisonTarget::listedIn(project, history);
    std::vector<ComparisonTarget> targets;
    for (const std::string &text : flags.targets) {
        std::error_code error;
        const bool isFile = std::filesystem::is_regular_file(text, error) || isProjectPath(text) || isSourcePath(text);
        ComparisonTarget &target = targets.emplace_back(within("--against", [&] {
            return ComparisonTarget::parse(isFile ? std::filesystem::absolute(text).string() : text, project, history);
        }));
        if (isProjectPath(text))
            flags.setValuesIn(target.project);
    }
    return targets;
}

std::string textOf(const Profile &profile)
{
    const Timing &timing = profile.timing;
    const Command &first = profile.firstLaunch();
    std::string text =
        format("median        {} {}, {}\nsamples       {} with {} caches; {}\n", formatDuration(timing.time.median),
               formatSpread(timing.time), formatTimeInterval(timing.time), formatCount(timing.samples),
               profile.isCold ? "cold" : "warm", explain(timing.stopReason));
    text +=
        format("clock         {}\n",
               profile.project.setup.script() ? "the host's, from the script's first line until the device has finished"
               : timing.clock == Clock::Device
                   ? "the device's, checked against the host's"
                   : "the host's, since this driver's timestamps are false; it includes the launch's overhead");
    text += format("first launch  {}{}\n", formatDuration(double(first.duration())),
                   first.start == first.queued
                       ? ""
                       : format(", after {} in the queue", formatDuration(double(first.start - first.queued))));
    if (const std::string rates = formatRates(profile.work, timing.time.median); !rates.empty())
        text += format("throughput    {}\n", rates);
    if (profile.expectation.result == Correctness::Result::Unchecked)
        text += format("output        {}\n", profile.expectation.message);
    for (const TimeComparison &timeComparison : profile.timeComparisons)
        text += format("comparison    {}\n", timeComparison.text());
    return profile.project.setup.script() ? text + textOfTotals(profile.steadyRun) : text;
}

std::string textOf(const Scaling &scaling)
{
    std::string text;
    for (const Scaling::Line &line : scaling.lines) {
        std::vector<std::vector<std::string>> rows{{scaling.axis.name, "median", "", ""}};
        for (const Scaling::Point &point : line.points) {
            const Interval &time = point.timing.time;
            rows.push_back({point.value, point.timing.samples ? formatDuration(time.median) : "", formatSpread(time),
                            point.outcome.ok() ? formatRates(point.work, time.median) : point.outcome.message});
        }
        text += format("{}\n{}", line.label, alignedTable(rows));
    }
    return text;
}

void reportRoofline(const CeilingsRequest &request, const Profile *profile, Console &console, Report &report)
{
    std::optional<Ceilings> ceilings;
    console.execute(request, ceilings, report);
    report.keys["roofline"] = jsonOf(*ceilings);
    report.text += format(
        "ceilings      {} · {}{}\n", formatRate(ceilings->bandwidth, "B/s"),
        formatRate(ceilings->singleFlops, "FLOP/s"),
        ceilings->doubleFlops > 0 ? format(" · {} in doubles", formatRate(ceilings->doubleFlops, "FLOP/s")) : "");
    if (!profile || (profile->work.movedBytes() <= 0 && profile->work.flops <= 0))
        return;
    const Ceilings::Share share = ceilings->shareOf(profile->work, profile->timing.time.median);
    report.keys["roofline"].update({{"share", share.fraction}, {"bound", share.isMemoryBound ? "memory" : "compute"}});
    report.text += format("share         {}{}\n", share.text(),
                          share.fraction > 1 && share.isMemoryBound && !profile->isCold
                              ? "; either a cache helps, so try --cache cold, or --bytes is too high"
                              : "");
}

/// Has the simulator count what the user has not.
Profile withCounts(Profile profile, const LaunchRequest &launch, Console &console, Report &report)
{
    const auto request = CheckRequest::of(launch, {.isSample = true});
    std::optional<InspectionPtr> inspection;
    const Outcome outcome = attempt([&] { console.execute(request, inspection, report); });
    if (outcome.status == Status::Cancelled)
        throw Error(outcome);
    if (inspection)
        profile.work = (*inspection)->counted(profile.work);
    if (!outcome.ok())
        report.addDiagnostics(
            {{.severity = Severity::Note, .message = "counting the operations on the simulator: " + outcome.message}});
    return profile;
}

void benchScaling(const Flags &flags, const ScalingRequest &request, Console &console, Report &report)
{
    if (flags.records || flags.trace || flags.failsIfSlower)
        fail(Status::BadInput,
             "--record, --trace and --fail-if-slower need a single measurement, so they cannot be used with --vary");
    std::optional<ScalingPtr> measured;
    report.endWith(attempt([&] { console.execute(request, measured, report); }));
    if (!measured)
        return;
    const Scaling &scaling = **measured;
    report.keys["scaling"] = jsonOf(scaling);
    report.text += textOf(scaling);
    writeIfAsked(flags.csv, csvOf(scaling));
    if (!report.outcome.ok())
        return;
    for (const Scaling::Line &line : scaling.lines) {
        if (const auto wrong = std::ranges::find(line.points, Status::Mismatch,
                                                 [](const auto &point) { return point.outcome.status; });
            wrong != line.points.end())
            fail(Status::Mismatch, "{} is wrong at {} = {}: {}", line.label, scaling.axis.name, wrong->value,
                 wrong->outcome.message);
    }
    if (flags.roofline)
        reportRoofline({request, flags.isFresh}, nullptr, console, report);
    report.outcome.message = format("{} on {}", scaling.text(), request.device.name);
}

/// A comparison that cannot tell must not let a build pass.
void failIfSlower(const Profile &profile, double marginPercent)
{
    for (const TimeComparison &comparison : profile.timeComparisons) {
        if (!comparison.hasSameInputs)
            fail(Status::BadInput, "--fail-if-slower cannot judge against {}: {}", comparison.target,
                 comparison.outputs.message);
        if (paceOf(comparison.ratio) == Pace::Slower && comparison.ratio.low > 1 + marginPercent / 100)
            fail(Status::Slower, "{} is {} than {}: {} against {}", profile.kernel.name, formatPace(comparison.ratio),
                 comparison.target, formatDuration(comparison.own.time.median),
                 formatDuration(comparison.other.time.median));
    }
}

void record(const Profile &profile, const std::filesystem::path &path, Report &report)
{
    int number = 0;
    changeHistory(path, [&](History &history) { number = history.record(profile); });
    report.keys["version"] = number;
    report.text += format("recorded as   version {} in {}\n", number, path.filename().string());
}

} // namespace

void benchCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys = {{"timing", nullptr}};
    const auto built = openAndBuild(flags, true, console, report);
    ProfileRequest request{built.first};
    flags.checkNames(built.second->program.subjectOf(request.project.setup));
    const std::string wanted = join(flags.targets, ";") + request.project.setup.bench.against;
    const bool needsHistory = flags.records || contains(wanted, "baseline") || contains(wanted, "version:");
    const History history = needsHistory ? loadHistory(flags.historyPath()) : History();
    request.targets = targetsOf(flags, request.project, history);
    if (flags.vary) {
        benchScaling(flags, {request, request.targets}, console, report);
        return;
    }
    if (flags.records)
        request.targets = withBaseline(std::move(request.targets), request.project, history);
    if (flags.failsIfSlower && request.targets.empty())
        fail(Status::BadInput, "--fail-if-slower needs something to compare with; add --against");
    if (flags.margin && !(flags.failsIfSlower && *flags.margin >= 0))
        fail(Status::BadInput, "--margin is a percentage of 0 or more, and goes with --fail-if-slower");

    std::optional<ProfilePtr> measured;
    const QObject scope;
    QObject::connect(&console.engine(), &Engine::planned, &scope,
                     [&](JobId, const PlanPtr &plan) { reportPlan(*plan, request.project.setup, report); });
    report.endWith(attempt([&] { console.execute(request, measured, report); }));
    if (!measured)
        return;
    const BenchText &given = request.project.setup.bench;
    const bool counts =
        flags.roofline && report.outcome.ok() && (trimmed(given.flops).empty() || trimmed(given.bytes).empty());
    const Profile profile = counts ? withCounts(**measured, request, console, report) : **measured;
    report.keys.update(jsonOf(profile));
    report.text += textOf(profile);
    if (!report.outcome.ok() && report.outcome.status != Status::Mismatch)
        return;

    if (flags.csv) // Up to 100,000 rows.
        writeIfAsked(flags.csv, csvOf(profile));
    writeIfAsked(flags.trace, chromeTraceOf(profile.runs()));
    if (flags.records)
        record(profile, flags.historyPath(), report);
    if (flags.roofline)
        reportRoofline({request, flags.isFresh}, &profile, console, report);
    for (const TimeComparison &timeComparison : profile.timeComparisons) {
        if (!timeComparison.problem.ok() && report.outcome.ok())
            throw Error(timeComparison.problem).within("against " + timeComparison.target);
    }
    if (report.outcome.ok() && flags.failsIfSlower)
        failIfSlower(profile, flags.margin.value_or(0));
    if (report.outcome.ok())
        report.outcome.message = format(
            "{} takes {} on {}{}", profile.kernel.name, formatDuration(profile.timing.time.median), request.device.name,
            profile.expectation.result == Correctness::Result::Right ? "; " + profile.expectation.message : "");
}

} // namespace kernelpad
