#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/check/InspectionJson.h"

#include <nlohmann/json.hpp>

namespace kernelpad {

namespace {

constexpr std::size_t mostStepsPrinted = 1000;

std::string textOfCosts(const Inspection &inspection)
{
    const TracedLaunch &launch = inspection.launch;
    const auto rowOf = [](std::string name, const LineTally &line, std::uint64_t executions) {
        std::vector<std::string> row{std::move(name)};
        for (const std::uint64_t count :
             {executions, line.globalLoads, line.globalStores, line.localLoads, line.localStores, line.flops,
              line.costlyOperations(), line.countOf(Operation::Barrier)})
            row.push_back(count == 0 ? "" : formatCount(count));
        row.insert(row.end(), {format("{:.0f} %", 100 * line.activeShare()), ""});
        return row;
    };
    std::vector<std::vector<std::string>> lines{{"", "executions", "global loads", "global stores", "local loads",
                                                 "local stores", "flops", "costly", "barriers", "lanes", ""}};
    for (const LineTally &line : inspection.tally.lines)
        lines.push_back(rowOf(launch.lineName(line.line), line, line.executions));
    lines.push_back(rowOf("total", inspection.total(), 0));

    std::vector<std::vector<std::string>> patterns{{"", "", "requests", "each"}};
    for (const AccessPattern &pattern : inspection.tally.patterns)
        patterns.push_back({launch.lineName(pattern.line), inspection.nameOf(pattern), formatCount(pattern.requests),
                            inspection.verdictOf(pattern)});
    return format("{}memory, by a model of {}\n{}  {}\n", alignedTable(lines), launch.model.text(),
                  alignedTable(patterns), inspection.memoryText());
}

std::string textOfSteps(const Replay &replay)
{
    const TracedLaunch &launch = replay.launch;
    const IndexSpace::Ids ids = launch.space.idsOf(replay.item);
    std::string text = format("{}: local id {} in {}\n", launch.space.nameOf(replay.item), launch.space.text(ids.local),
                              launch.space.nameOfGroup(replay.group()));
    const std::size_t count = replay.recording.steps.size();
    for (std::size_t step = 0; step < std::min(count, mostStepsPrinted); ++step) {
        std::vector<std::string> parts;
        for (const TraceEvent &event : replay.accessesAt(step))
            parts.push_back(format("{} {}: {}", verbOf(event.use), replay.cellOf(event), replay.valueOf(event)));
        for (const Replay::Contents &variable : replay.variablesAt(step)) {
            if (variable.isChanged || step == 0)
                parts.push_back(format("{} = {}", launch.objects[variable.object].name, replay.valueOf(variable)));
        }
        if (const Recording::Barrier *barrier = replay.barrierAt(step); barrier && barrier->step == step)
            parts.push_back(replay.describe(*barrier));
        text +=
            format("  {}{}{}\n", launch.lineName(replay.lineAt(step)), parts.empty() ? "" : ": ", join(parts, "; "));
    }
    return text
           + (count > mostStepsPrinted ? format("  and {} more; open the window to step through all of them\n",
                                                formatCount(count - mostStepsPrinted, "step"))
                                       : "");
}

ReplayPtr replayOf(const CheckRequest &checked, std::uint64_t item, Console &console, Report &report)
{
    ReplayRequest request{checked};
    request.check.item = item;
    std::optional<ReplayPtr> replay;
    console.execute(request, replay, report);
    return *replay;
}

/// The first, unless a flag names another.
const Inspection &chosenLaunch(const ScriptCheck &script, const Flags &flags, Report &report)
{
    const auto launch = flags.scriptStep ? std::ranges::find(script.launches, std::uint64_t(*flags.scriptStep),
                                                             &ScriptCheck::Launch::step)
                                         : script.launches.begin();
    if (launch == script.launches.end()) {
        std::vector<std::uint64_t> steps;
        std::ranges::transform(script.launches, std::back_inserter(steps), &ScriptCheck::Launch::step);
        fail(Status::BadInput, "--step: the launches that were checked and kept are the steps {}",
             shortened(join(textsOf(steps), ", "), 200));
    }
    report.text += flags.cell || flags.item ? launch->name + "\n" : "";
    return *launch->inspection;
}

/// Takes "out[5]" or "out[5].y", and returns the object and the value.
std::pair<std::uint32_t, std::uint64_t> cellNamed(std::string_view text, const Plan &plan)
{
    const std::string name(leadingName(text));
    const PlannedArgument *argument = plan.find(name);
    if (!argument || !argument->hasContents())
        fail(Status::BadInput, "--cell: the kernel has no buffer '{}'{}", name,
             suggestion(name, plan.kernel.argumentNames()));
    const std::size_t close = text.find(']');
    const auto target = text.substr(name.size()).starts_with('[') && close != std::string_view::npos
                            ? EditTarget::parse(format("{}{}", text.substr(name.size() + 1, close - name.size() - 1),
                                                       text.substr(close + 1)))
                            : std::nullopt;
    const Buffer &buffer = argument->data;
    const auto lane = !target                ? std::nullopt
                      : target->lane.empty() ? std::optional<std::size_t>(0)
                                             : buffer.type.laneNamed(target->lane);
    if (!lane || target->element >= buffer.count())
        fail(Status::BadInput, "--cell: '{}' is not one of {}[0] to {}[{}], or a field of one", shortened(text), name,
             name, buffer.count() - 1);
    return {static_cast<std::uint32_t>(&plan.ownerOf(*argument) - plan.arguments.data()),
            target->element * buffer.type.lanes.size() + *lane};
}

/// Returns the last writer, if there is one.
std::optional<std::uint64_t> reportCell(const Inspection &inspection, const std::string &text,
                                        const CheckRequest &request, Console &console, Report &report)
{
    const TracedLaunch &launch = inspection.launch;
    const auto [object, value] = cellNamed(trimmed(text), *inspection.plan);
    Authorship authorship = inspection.authorshipOf(object, value, nullptr);
    if (const auto group = authorship.groupToTry)
        authorship = inspection.authorshipOf(
            object, value, replayOf(request, *group * launch.space.groupSize(), console, report).get());

    Json &cell = report.keys["cell"] = {{"writers", Json::array()}, {"message", authorship.text}};
    for (const Written &writer : authorship.writers)
        cell["writers"].push_back({{"work_item", jsonOfItem(launch.space, writer.item)},
                                   {"file", launch.sourceOf(writer.line).file},
                                   {"line", launch.sourceOf(writer.line).line}});
    report.text += authorship.text + "\n";
    return authorship.writers.empty() ? std::nullopt : std::optional(authorship.writers.back().item);
}

} // namespace

std::string textOfFindings(const Inspection &inspection)
{
    std::string text;
    for (const Finding &finding : inspection.findingsAndWarnings()) {
        text +=
            format("{}:{}: {}: {}{}\n    {}.\n", finding.where.file, finding.where.line, finding.title(),
                   inspection.messageOf(finding),
                   finding.example.count > 1 ? format(" ({} in all)", formatCount(finding.example.count, "time")) : "",
                   finding.fix);
    }
    return text;
}

void checkCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys = {
        {"findings", Json::array()}, {"warnings", Json::array()}, {"counts", nullptr}, {"coverage", nullptr}};
    const CheckOptions options = flags.checkOptions();
    CheckRequest request = CheckRequest::of(openRequest(flags, true, console, report), options);

    std::optional<InspectionPtr> measured;
    const QObject scope;
    QObject::connect(&console.engine(), &Engine::built, &scope,
                     [&](JobId, const BuildResultPtr &build) { report.addDiagnostics(build->diagnostics); });
    const Outcome outcome = attempt([&] { console.execute(request, measured, report); });
    if (!measured)
        throw Error(outcome);

    const Inspection &inspection = **measured;
    flags.checkNames(inspection.plan->kernel);
    reportPlan(*inspection.plan, request.project.setup, report);
    report.addDiagnostics(inspection.buildMessages);
    report.keys.update(jsonOf(inspection));
    report.text += textOfFindings(inspection);
    if (flags.showsCosts && inspection.hasCounts())
        report.text += textOfCosts(inspection);
    else if (inspection.hasCounts())
        report.text += format("counts: {}; --costs gives them by line\n", inspection.countsText());
    if (inspection.coverage.end != Coverage::End::Halted && !inspection.isWhole())
        report.text += format("coverage: {}{}\n", inspection.coverageText(),
                              inspection.coverage.end == Coverage::End::MemoryCap ? "; --trace-memory raises the cap"
                              : inspection.script ? "; --all simulates every launch in full"
                                                  : "; --all simulates every group");
    else if (inspection.missesEveryStore())
        report.text += format("coverage: {}\n", inspection.coverageText());
    if (const std::string lines = inspection.linesNotRunText(); !lines.empty())
        report.text += format("coverage: {}\n", lines);
    for (const std::string &note : inspection.notes)
        report.addDiagnostics({{.severity = Severity::Note, .message = note}});

    if (outcome.status != Status::Cancelled) {
        const Inspection &launch = inspection.script ? chosenLaunch(*inspection.script, flags, report) : inspection;
        request.check.plan = inspection.script || launch.plan->step > 1 ? launch.plan : nullptr;
        std::optional<std::uint64_t> item =
            flags.cell ? reportCell(launch, *flags.cell, request, console, report) : std::nullopt;
        item = flags.item ? within("--item", [&] { return launch.launch.space.itemNamed(*flags.item); }) : item;
        if (const ReplayPtr replay = item ? replayOf(request, *item, console, report) : nullptr) {
            report.keys["work_item"] = jsonOf(*replay, flags.json ? mostStepsPrinted : 0);
            report.text += flags.json ? "" : textOfSteps(*replay);
            if (!replay->caveat().empty())
                report.addDiagnostics({{.severity = Severity::Note, .message = replay->caveat()}});
        }
    }
    report.outcome.message = inspection.headline();
    report.endWith(outcome);
}

} // namespace kernelpad
