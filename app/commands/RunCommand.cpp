#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/check/InspectionJson.h"
#include "core/features/check/QuickChecker.h"
#include "core/features/measure/Json.h"
#include "core/project/UnnamedArguments.h"

#include <charconv>

namespace kernelpad {
namespace {

/// Values on a line of a one-dimensional buffer.
constexpr std::uint64_t lineLength = 8;

Json jsonOf(const Buffer &buffer, Cell cell)
{
    const Number number = buffer.at(cell);
    const double *real = std::get_if<double>(&number);
    if (real && !std::isfinite(*real))
        return formatNumber(number);
    if (real && buffer.type.lanes[cell.lane].type == ScalarType::Float) {
        // 0.1, not 0.10000000149011612: the shortest number that is the same float.
        const std::string text = buffer.text(cell);
        double shortest = *real;
        std::from_chars(text.data(), text.data() + text.size(), shortest);
        return static_cast<float>(shortest) == *real ? shortest : *real;
    }
    return std::visit([](auto value) { return Json(value); }, number);
}

Json jsonOf(const Buffer &buffer)
{
    Json values = Json::array();
    for (std::uint64_t element = 0, count = buffer.count(); element < count; ++element) {
        for (std::size_t lane = 0; lane < buffer.type.lanes.size(); ++lane)
            values.push_back(jsonOf(buffer, {element, lane}));
    }
    Json object{{"type", buffer.type.name}, {"shape", buffer.shape}, {"values", std::move(values)}};
    for (std::size_t lane = 0; buffer.type.isRecord && lane < buffer.type.lanes.size(); ++lane)
        object["fields"].push_back(buffer.type.lanes[lane].name);
    return object;
}

std::string textOf(const std::string &name, const Buffer &buffer)
{
    const std::size_t lanes = buffer.type.lanes.size();
    const std::uint64_t count = buffer.count();
    const std::uint64_t perLine = buffer.shape.size() > 1 ? buffer.shape.back() : lanes > 1 ? 1 : lineLength;
    std::string text =
        format("{}: {}{}", name, buffer.type.name, buffer.shape.empty() ? "" : "[" + formatShape(buffer.shape) + "]");
    std::size_t width = 0;
    for (std::uint64_t index = 0; index < count * lanes; ++index)
        width = std::max(width, buffer.text({index / lanes, index % lanes}).size());
    if (buffer.type.isRecord && perLine == 1) {
        for (const Lane &lane : buffer.type.lanes)
            width = std::max(width, lane.name.size());
        text += "\n" + std::string(std::to_string(count).size() + 4, ' ');
        for (const Lane &lane : buffer.type.lanes)
            text += format("  {:>{}}", lane.name, width);
    }
    for (std::uint64_t element = 0; element < count; ++element) {
        if (element % perLine == 0)
            text += format("\n  {:>{}}", format("[{}]", element), std::to_string(count).size() + 2);
        for (std::size_t lane = 0; lane < lanes; ++lane)
            text += format("  {:>{}}", buffer.text({element, lane}), width);
    }
    return text + "\n";
}

void reportVerdict(const PlannedArgument &argument, const BufferResult &result, Report &report)
{
    const std::string &name = argument.info.name;
    const auto describe = [&](Cell cell) {
        Json object{{"index", cell.element},
                    {"lane", result.after.type.lanes[cell.lane].name},
                    {"value", jsonOf(result.after, cell)}};
        if (argument.expected)
            object["expected"] = jsonOf(*argument.expected, cell);
        return object;
    };
    if (result.isWrong())
        report.keys["wrong"][name] = {{"unwritten", result.unwritten.count},
                                      {"first", describe(result.faults().first)},
                                      {"worst", describe(result.worst())}};
    if (result.nans.count > 0)
        report.keys["nans"][name] = result.nans.count;
    if (result.nans.count > 0 && !result.comparison)
        report.addDiagnostics({{.severity = Severity::Warning, .message = explainNans(name, result)}});
    if (!result.comparison)
        return;
    const auto errorOf = [](double error) { return std::isfinite(error) ? Json(error) : Json("inf"); };
    report.keys["errors"][name] = {{"absolute", errorOf(result.comparison->largestError)},
                                   {"relative", errorOf(result.comparison->largestRelativeError)},
                                   {"looks_like_rounding", result.comparison->looksLikeRounding}};
    report.keys["mismatches"][name] = result.comparison->mismatches.count;
    if (const std::string doubt = explainDoubt(*result.comparison); !doubt.empty())
        report.addDiagnostics({{.severity = Severity::Warning, .message = format("'{}': {}", name, doubt)}});
}

void reportResult(const RunResult &result, const Flags &flags, Report &report)
{
    for (const std::string &name : flags.prints) {
        const auto found = result.buffers.find(name);
        const Buffer &buffer = found != result.buffers.end() ? found->second.after : result.plan->find(name)->data;
        if (flags.json)
            report.keys["buffers"][name] = buffer.bytes ? jsonOf(buffer) : Json();
        else
            report.text += buffer.bytes ? textOf(name, buffer) : name + ": null\n";
    }
    for (const auto &[name, buffer] : result.buffers) {
        if (flags.prints.empty() && !buffer.comparison && buffer.changed.count > 0)
            report.text +=
                format("{0}: {1} changed; --print {0} shows it\n", name, formatCount(buffer.changed.count, "value"));
        reportVerdict(*result.plan->find(name), buffer, report);
    }
}

/// Runs the launch. The flags' names are checked between the build and the launch, and `flags` gets the buffers that
/// a `.sim` file prints. It throws if the run does not get that far, and otherwise returns how it ended.
Outcome runWithCheckedNames(const RunRequest &request, Flags &flags, Console &console, Report &report)
{
    std::optional<Outcome> naming;
    const QObject scope;
    QObject::connect(&console.engine(), &Engine::built, &scope, [&](JobId, const BuildResultPtr &build) {
        if (naming)
            return;
        reportBuild(*build, report);
        report.build = build;
        if (!build->succeeded)
            return;
        naming = attempt([&] {
            const KernelInfo kernel = build->program.subjectOf(request.launch.project.setup);
            if (flags.prints.empty())
                flags.prints = printedArguments(request.launch.project, kernel);
            flags.checkNames(kernel);
        });
        if (!naming->ok())
            console.engine().stop();
    });
    Outcome outcome = attempt([&] { console.await(console.engine().run(request)); });
    if (!naming || !naming->ok())
        throw Error(naming.value_or(outcome));
    return outcome;
}

void reportCheck(const RunCheck &check, Report &report)
{
    report.keys.update(jsonOf(check));
    report.outcome = check.verdictOn(report.outcome);
    const Inspection *inspection = check.inspection.get();
    report.text += inspection ? textOfFindings(*inspection) : "";
    report.text += format("check: {}\n", check.headline());
    // A finding may rest on a choice of the simulator's, such as the local size.
    for (const std::string &note : check.likelyCause() ? inspection->notes : std::vector<std::string>())
        report.addDiagnostics({{.severity = Severity::Note, .message = note}});
    if (!inspection)
        return;
    if (inspection->isWhole()) {
        if (const std::string lines = inspection->linesNotRunText(); !lines.empty())
            report.text += format("check: {}\n", lines);
    } else if (report.outcome.ok()) {
        report.text += "check: to see more, give the same file and flags to kernelpad check\n";
    }
}

void reportTimes(const RunResult &result, const SampleBatch &times, Report &report)
{
    const Sample &sample = times.samples.front();
    report.keys["steps"] = result.plan->step;
    report.keys["time_ns"] = sample.kernel;
    report.keys["upload_ns"] = sample.upload;
    report.keys["download_ns"] = sample.download;
    report.keys["clock"] = nameOf(times.clock);
    report.keys["totals"] = jsonOfTotals(times.timeline);
    if (result.plan->script) {
        report.keys["script_steps"] = result.scriptSteps;
        report.text += textOfTotals(times.timeline);
        if (result.pausedAfter)
            report.text += format("ended after step {}{}{}; nothing is compared\n", formatCount(result.scriptSteps),
                                  result.pausedAfter->empty() ? "" : ": ", *result.pausedAfter);
    }
}

void saveBuffers(const RunResult &result, const Flags &flags, Console &console)
{
    for (const auto &[name, path] : flags.filesToSave()) {
        if (!result.buffers.contains(name))
            fail(Status::BadInput, "--save: '{}' is a null pointer", name);
        console.await(console.engine().save(result.buffers.at(name).after, path));
    }
}

} // namespace

std::string textOfTotals(const Timeline &timeline)
{
    std::vector<std::vector<std::string>> rows{{"times", "in all", ""}};
    for (const Command &total : totalsOf(timeline))
        rows.push_back({formatCount(total.count),
                        (total.isEstimate ? "about " : "") + formatDuration(double(total.duration())), total.label()});
    return alignedTable(rows);
}

void reportPlan(const Plan &plan, const Setup &setup, Report &report)
{
    report.keys["defaults"] = Json::object();
    report.keys["reasons"] = Json::object();
    const auto addDefault = [&](const std::string &name, const std::string &text, const std::string &reason) {
        report.text += format("default: {} = {}{}\n", name, text, reason.empty() ? "" : format("   ({})", reason));
    };
    for (const PlannedArgument &argument : plan.arguments) {
        if (argument.isDefault && argument.problem.ok()) {
            report.keys["defaults"][argument.info.name] = argument.text;
            report.keys["reasons"][argument.info.name] = argument.reason;
            addDefault(argument.info.name, argument.text, argument.reason);
        }
        if (!argument.warning.empty())
            report.addDiagnostics(
                {{.severity = Severity::Warning, .message = format("'{}': {}", argument.info.name, argument.warning)}});
        for (const std::string &note : argument.notes)
            report.addDiagnostics(
                {{.severity = Severity::Note, .message = format("'{}': {}", argument.info.name, note)}});
    }
    // No argument can have OpenCL's two names, since both are keywords.
    const char *whole = plan.kernel.isCuda() ? "grid" : "global";
    const char *group = plan.kernel.isCuda() ? "block" : "local";
    if (setup.launch().global.empty() && setup.launch().grid.empty() && !plan.script)
        addDefault(whole, plan.launch.grid.empty() ? plan.launch.global : plan.launch.grid, plan.globalReason);
    if (setup.launch().local.empty() && !plan.launch.local.empty())
        addDefault(group, plan.launch.local, plan.localReason);
    for (const auto &[name, reason] : {std::pair(whole, plan.globalReason), std::pair(group, plan.localReason)}) {
        if (!reason.empty())
            report.keys["reasons"][name] = reason;
    }
    if (!plan.launchWarning.empty())
        report.addDiagnostics({{.severity = Severity::Warning, .message = "the global size: " + plan.launchWarning}});
    report.keys["kernel"] = plan.kernel.name;
    report.keys["launch"] = {{"global", plan.range.global}, {"local", plan.range.local}, {"offset", plan.range.offset}};
}

void runCommand(const Flags &given, Console &console, Report &report)
{
    report.keys = {{"buffers", Json::object()}, {"printf", ""},       {"time_ns", nullptr}, {"findings", Json::array()},
                   {"warnings", Json::array()}, {"coverage", nullptr}};
    Flags flags = given;
    LaunchRequest request = openRequest(flags, true, console, report);
    request.steps = static_cast<std::uint64_t>(flags.steps.value_or(1));
    request.stepLimit = flags.scriptStep ? std::uint64_t(*flags.scriptStep) : Script::noLimit;
    const auto checker = flags.skipsCheck ? nullptr : std::make_shared<QuickChecker>();

    PrintedText printed;
    SampleBatch times;
    PlanPtr lastPlan;
    RunResultPtr result;
    Engine &engine = console.engine();
    const QObject scope;
    QObject::connect(&engine, &Engine::planned, &scope, [&](JobId, const PlanPtr &plan) { lastPlan = plan; });
    QObject::connect(&engine, &Engine::noted, &scope, [&](JobId, const std::vector<std::string> &notes) {
        for (const std::string &note : notes)
            report.addDiagnostics({{.severity = Severity::Note, .message = "--save: " + note}});
    });
    QObject::connect(&engine, &Engine::printed, &scope, [&](JobId, const PrintedText &more) {
        printed = {printed.text + more.text, more.droppedBytes};
    });
    QObject::connect(&engine, &Engine::sampled, &scope, [&](JobId, const SampleBatch &batch) { times = batch; });
    QObject::connect(&engine, &Engine::ran, &scope, [&](JobId, const RunResultPtr &ran) { result = ran; });
    report.endWith(runWithCheckedNames({request, Repetition::Once, checker}, flags, console, report));

    if (lastPlan)
        reportPlan(*lastPlan, request.project.setup, report);
    report.keys["printf"] = printed.text;
    report.keys["printf_dropped_bytes"] = printed.droppedBytes;
    report.text += printed.text + (printed.text.empty() || printed.text.ends_with('\n') ? "" : "\n");
    if (printed.droppedBytes > 0)
        report.addDiagnostics({{.severity = Severity::Warning, .message = explainCut(printed.droppedBytes)}});

    const Status status = report.outcome.status;
    const bool hasResult = result && (status == Status::Ok || (status == Status::Mismatch && !result->verdict.ok()));
    const bool hasFailedOnDevice = lastPlan && (status == Status::Crashed || status == Status::Timeout);
    if (hasResult) {
        report.request = request;
        report.result = result;
        reportResult(*result, flags, report);
        reportTimes(*result, times, report);
        if (report.outcome.ok()) {
            report.outcome.message =
                format("{} ran in {}{} on {}{}{}", result->plan->kernel.name,
                       formatDuration(double(times.samples.front().kernel)),
                       times.clock == Clock::Host ? " by the host's clock" : "", request.device.name,
                       result->wasChecked() ? "; the output matches " + result->closeness() : "",
                       printed.droppedBytes > 0 ? "; its printf output was cut" : "");
        }
        saveBuffers(*result, flags, console);
    }
    std::optional<RunCheck> check;
    if (checker && (hasResult || hasFailedOnDevice))
        console.execute(QuickCheckRequest{checker}, check, report);
    if (check)
        reportCheck(*check, report);
    if (hasFailedOnDevice && !(check && check->likelyCause()))
        report.addDiagnostics({{.severity = Severity::Note,
                                .message = "to find the line, give the same file and flags to kernelpad check"}});
}

} // namespace kernelpad
