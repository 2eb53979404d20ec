#include "core/features/check/InspectionJson.h"

#include <nlohmann/json.hpp>

namespace kernelpad {

namespace {

using Json = nlohmann::ordered_json;

std::string_view nameOfUse(Use use)
{
    return use == Use::Read ? "read" : use == Use::Write ? "write" : "atomic";
}

Json jsonOfId(const IndexSpace &space, const Triple &id)
{
    return std::vector(id.begin(), id.begin() + static_cast<std::ptrdiff_t>(space.dimensions));
}

Json positionOf(const TracedLaunch &launch, std::uint32_t line)
{
    return {{"file", launch.sourceOf(line).file}, {"line", launch.sourceOf(line).line}};
}

Json jsonOfFinding(const Finding &finding, const TracedLaunch &launch)
{
    const Incident &example = finding.example;
    const bool hasOther = finding.other.line != 0;
    const auto elementSize =
        static_cast<std::int64_t>(example.object == noObject ? 0 : launch.objects[example.object].type.size);
    const bool hasIndex = elementSize > 0 && example.size > 0 && example.cause != Incident::Cause::Pixel;
    Json items = Json::array({jsonOfItem(launch.space, example.first.item)});
    if (finding.hasTwoItems())
        items.push_back(jsonOfItem(launch.space, example.second.item));
    return {{"kind", finding.kindName()},
            {"file", finding.where.file},
            {"line", finding.where.line},
            {"other_file", hasOther ? Json(finding.other.file) : Json()},
            {"other_line", hasOther ? Json(finding.other.line) : Json()},
            {"argument", finding.argument.empty() ? Json() : Json(finding.argument)},
            {"index",
             hasIndex ? Json((example.offset - (example.offset < 0 ? elementSize - 1 : 0)) / elementSize) : Json()},
            {"work_items", items},
            {"count", example.count},
            {"message", finding.message},
            {"fix", finding.fix}};
}

Json jsonOfFindings(const std::vector<Finding> &findings, const Inspection &inspection)
{
    Json list = Json::array();
    for (const Finding &finding : findings) {
        list.push_back(jsonOfFinding(finding, inspection.launchOf(finding)));
        if (inspection.script)
            list.back()["step"] = inspection.script->launches.at(finding.launch).step;
        else if (inspection.plan->feedsItself())
            list.back()["step"] = finding.step != 0 ? finding.step : inspection.plan->step;
    }
    return list;
}

Json jsonOfCoverage(const Inspection &inspection)
{
    const IndexSpace &space = inspection.launch.space;
    Json coverage{{"groups", space.groupCount()},
                  {"simulated", inspection.coverage.groups.size()},
                  {"complete", inspection.isWhole()},
                  {"local", jsonOfId(space, space.local)},
                  {"lines_not_run", Json::array()},
                  {"no_store_ran", inspection.missesEveryStore()},
                  {"trace_cap_bytes", inspection.launch.memoryCap},
                  {"trace_cap_reached", inspection.coverage.end == Coverage::End::MemoryCap
                                            || inspection.coverage.halt.cause == Halt::Cause::Memory},
                  {"message", inspection.coverageText()}};
    for (const SourceLine &line : inspection.linesNotRun())
        coverage["lines_not_run"].push_back({{"file", line.file}, {"line", line.line}});
    if (const auto &script = inspection.script) {
        for (const char *key : {"groups", "simulated", "local"})
            coverage[key] = nullptr;
        coverage.update({{"launches", script->launchCount},
                         {"launches_checked", script->checkedCount},
                         {"launches_complete", script->wholeCount}});
    } else if (inspection.plan->feedsItself()) {
        coverage.update({{"step", inspection.plan->step},
                         {"steps_checked", inspection.coverage.steps},
                         {"complete", inspection.isWhole() && inspection.coverage.stepsLeft == 0}});
    }
    return coverage;
}

Json jsonOfCounts(const LineTally &line)
{
    return {
        {"global_loads", line.globalLoads}, {"global_stores", line.globalStores}, {"flops", line.flops},
        {"global_bytes", line.globalBytes}, {"local_loads", line.localLoads},     {"local_stores", line.localStores}};
}

void addCosts(const Inspection &inspection, Json &object)
{
    const TracedLaunch &launch = inspection.launch;
    object["counts"] = jsonOfCounts(inspection.total());
    object["counts"].update({{"instructions", inspection.tally.instructions},
                             {"estimated", !inspection.isWhole()},
                             {"active_lanes", inspection.total().activeShare()},
                             {"divergent_branches", inspection.total().divergentBranches},
                             {"critical_path", inspection.script ? Json() : Json(inspection.tally.criticalPath)}});
    for (const LineTally &line : inspection.tally.lines) {
        Json &row = object["lines"].emplace_back(positionOf(launch, line.line));
        row["executions"] = line.executions;
        row.update({{"active_lanes", line.activeShare()},
                    {"divergent_branches", line.divergentBranches},
                    {"barriers", line.countOf(Operation::Barrier)},
                    {"costly_functions", line.costlyOperations()}});
        row.update(jsonOfCounts(line));
    }

    const auto [sectors, passes] = inspection.memoryCost();
    Json &model = object["memory_model"] = {{"lanes", launch.model.lanes},
                                            {"sector_bytes", launch.model.sectorBytes},
                                            {"banks", launch.model.banks},
                                            {"sectors", sectors},
                                            {"passes", passes},
                                            {"cycles", launch.model.cyclesOf(sectors, passes)},
                                            {"patterns", Json::array()}};
    for (const AccessPattern &pattern : inspection.tally.patterns) {
        const std::string unit = inspection.isLocal(pattern) ? "passes" : "sectors";
        model["patterns"]
            .emplace_back(positionOf(launch, pattern.line))
            .update({{"argument", launch.objects[pattern.object].name},
                     {"space", inspection.isLocal(pattern) ? "local" : "global"},
                     {"access", nameOfUse(pattern.use)},
                     {"bytes_per_lane", pattern.size},
                     {"requests", pattern.requests},
                     {unit, pattern.cost.used},
                     {"least_" + unit, pattern.cost.least},
                     {"verdict", inspection.verdictOf(pattern)}});
    }
}

} // namespace

Json jsonOfItem(const IndexSpace &space, std::uint64_t item)
{
    return jsonOfId(space, space.idsOf(item).global);
}

Json jsonOf(const Inspection &inspection)
{
    Json object{{"findings", jsonOfFindings(inspection.findings, inspection)},
                {"warnings", jsonOfFindings(inspection.warnings, inspection)},
                {"counts", nullptr},
                {"coverage", jsonOfCoverage(inspection)}};
    if (inspection.hasCounts())
        addCosts(inspection, object);
    return object;
}

Json jsonOf(const RunCheck &check)
{
    if (!check.inspection)
        return {{"findings", Json::array()},
                {"warnings", Json::array()},
                {"coverage",
                 {{"groups", nullptr},
                  {"simulated", 0},
                  {"complete", false},
                  {"lines_not_run", Json::array()},
                  {"message", check.obstacle}}}};
    const Inspection &inspection = *check.inspection;
    return {{"findings", jsonOfFindings(inspection.findings, inspection)},
            {"warnings", jsonOfFindings(inspection.warnings, inspection)},
            {"coverage", jsonOfCoverage(inspection)}};
}

Json jsonOf(const Replay &replay, std::size_t mostSteps)
{
    const IndexSpace &space = replay.launch.space;
    const IndexSpace::Ids ids = space.idsOf(replay.item);
    Json object{{"global", jsonOfId(space, ids.global)},
                {"local", jsonOfId(space, ids.local)},
                {"group", jsonOfId(space, ids.group)},
                {"global_linear", ids.globalLinear},
                {"local_linear", ids.localLinear},
                {"group_linear", ids.groupLinear},
                {"step_count", replay.recording.steps.size()},
                {"note", replay.caveat()},
                {"steps", Json::array()}};
    for (std::size_t step = 0; step < std::min(mostSteps, replay.recording.steps.size()); ++step) {
        Json &row = object["steps"].emplace_back(positionOf(replay.launch, replay.lineAt(step)));
        row.update({{"variables", Json::object()}, {"accesses", Json::array()}});
        for (const Replay::Contents &variable : replay.variablesAt(step))
            row["variables"][replay.launch.objects[variable.object].name] = replay.valueOf(variable);
        for (const TraceEvent &event : replay.accessesAt(step))
            row["accesses"].push_back(
                {{"access", nameOfUse(event.use)}, {"cell", replay.cellOf(event)}, {"value", replay.valueOf(event)}});
        if (const Recording::Barrier *barrier = replay.barrierAt(step); barrier && barrier->step == step) {
            row["barrier"] = replay.describe(*barrier);
            for (const Replay::Contents &array : replay.localMemoryAt(*barrier))
                row["local_memory"][replay.launch.objects[array.object].name] = replay.valueOf(array);
        }
    }
    return object;
}

} // namespace kernelpad
