#include "core/features/measure/Json.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace kernelpad {
namespace {

/// The value of an enum, up to `last`, that has this name.
template<typename Enum, typename Namer>
Enum named(const Json &name, Enum last, Namer namer)
{
    for (int value = 0; value <= static_cast<int>(last); ++value) {
        if (namer(static_cast<Enum>(value)) == name.get<std::string>())
            return static_cast<Enum>(value);
    }
    fail(Status::BadInput, "'{}' is not known", shortened(name.get<std::string>()));
}

Json jsonOf(const Timeline &timeline)
{
    Json commands = Json::array();
    for (const Command &command : timeline) {
        commands.push_back({{"kind", command.kindName()},
                            {"name", command.name},
                            {"bytes", command.bytes},
                            {"queued_ns", command.queued},
                            {"submitted_ns", command.submitted},
                            {"start_ns", command.start},
                            {"end_ns", command.end}});
        if (command.memory != MemoryMode::Device)
            commands.back()["memory"] = memoryModeNames.at(static_cast<std::size_t>(command.memory));
        if (command.line > 0)
            commands.back()["line"] = command.line;
        if (command.count > 1)
            commands.back().update(
                {{"count", command.count}, {"busy_ns", command.busy}, {"estimated", command.isEstimate}});
    }
    return commands;
}

} // namespace

Json jsonOf(const Interval &ratio)
{
    return {{"ratio", ratio.median}, {"low", ratio.low}, {"high", ratio.high}, {"confidence", ratio.confidence}};
}

Json valueOf(const Axis &axis, const std::string &text)
{
    const auto integer = integerIn(text);
    return integer && !axis.isLocal() && std::to_string(*integer) == text ? Json(*integer) : Json(text);
}

Json entryOf(const Outcome &outcome, const Timing &timing, const Workload &work)
{
    Json object{{"status", statusName(outcome.status)}, {"message", outcome.message}, {"median_ns", nullptr}};
    if (timing.samples > 0) {
        object.update(jsonOf(timing));
        object.update(jsonOf(work, timing.time.median));
    }
    return object;
}

Json jsonOf(const Timing &timing)
{
    return {{"median_ns", std::llround(timing.time.median)}, {"low_ns", std::llround(timing.time.low)},
            {"high_ns", std::llround(timing.time.high)},     {"samples", timing.samples},
            {"stop_reason", nameOf(timing.stopReason)},      {"clock", nameOf(timing.clock)},
            {"confidence", timing.time.confidence}};
}

Timing timingFrom(const Json &object)
{
    if (!object.at("samples").is_number_unsigned())
        fail(Status::BadInput, "a count of samples is not a whole number");
    const Interval time{object.at("median_ns"), object.at("low_ns"), object.at("high_ns"), object.at("confidence")};
    if (std::max({std::abs(time.median), std::abs(time.low), std::abs(time.high)}) > 1e18)
        fail(Status::BadInput, "a time is out of range");
    return {time, object.at("samples"),
            named(object.at("stop_reason"), StopReason::Decided, [](StopReason reason) { return nameOf(reason); }),
            object.at("clock") == "host" ? Clock::Host : Clock::Device};
}

Json jsonOf(const Workload &work, double nanoseconds)
{
    const double time = std::max(nanoseconds, 1.0);
    Json object{{"bytes", work.bytes},
                {"bytes_estimated", work.isEstimate},
                {"flops", work.flops > 0 ? Json(work.flops) : Json()},
                {"gb_per_s", work.movedBytes() > 0 ? Json(work.bytes / time) : Json()},
                {"gflop_per_s", work.flops > 0 ? Json(work.flops / time) : Json()},
                {"doubles", work.isDouble}};
    if (work.isCounted)
        object["counted"] = true;
    if (work.areBytesCounted && !work.isCounted)
        object["bytes_counted"] = true;
    return object;
}

Workload workloadFrom(const Json &object)
{
    return {object.at("bytes"),
            object.at("flops").is_null() ? 0 : object.at("flops").get<double>(),
            object.at("bytes_estimated"),
            object.at("doubles"),
            object.value("counted", false),
            object.value("bytes_counted", object.value("counted", false) && object.at("bytes_estimated").get<bool>())};
}

Json jsonOf(const Correctness &check)
{
    return {{"result", check.name()}, {"message", check.message}};
}

Correctness correctnessFrom(const Json &object)
{
    return {named(object.at("result"), Correctness::Result::Wrong,
                  [](Correctness::Result result) { return Correctness{result}.name(); }),
            object.at("message")};
}

Json jsonOf(const TimeComparison &timeComparison)
{
    Json object{{"against", timeComparison.target},
                {"version", timeComparison.version ? Json(timeComparison.version) : Json()},
                {"status", statusName(timeComparison.problem.status)},
                {"message", timeComparison.problem.message}};
    if (timeComparison.problem.ok()) {
        object["verdict"] = nameOf(paceOf(timeComparison.ratio));
        object.update(jsonOf(timeComparison.ratio));
        object.update({{"own", jsonOf(timeComparison.own)},
                       {"other", jsonOf(timeComparison.other)},
                       {"outputs", jsonOf(timeComparison.outputs)},
                       {"same_inputs", timeComparison.hasSameInputs}});
    }
    return object;
}

TimeComparison timeComparisonFrom(const Json &object)
{
    TimeComparison timeComparison{object.at("against"),
                                  object.at("version").is_number_integer() ? object.at("version").get<int>() : 0,
                                  {named(object.at("status"), Status::Cancelled, statusName), object.at("message")}};
    if (timeComparison.problem.ok()) {
        timeComparison.own = timingFrom(object.at("own"));
        timeComparison.other = timingFrom(object.at("other"));
        timeComparison.ratio = {object.at("ratio"), object.at("low"), object.at("high"), object.at("confidence")};
        timeComparison.outputs = correctnessFrom(object.at("outputs"));
        timeComparison.hasSameInputs = object.at("same_inputs");
    }
    return timeComparison;
}

Json jsonOf(const Ceilings &ceilings)
{
    return {{"gb_per_s", ceilings.bandwidth / 1e9},
            {"gflop_per_s", ceilings.singleFlops / 1e9},
            {"double_gflop_per_s", ceilings.doubleFlops > 0 ? Json(ceilings.doubleFlops / 1e9) : Json()}};
}

Json jsonOfTotals(const Timeline &timeline)
{
    Json totals = Json::array();
    for (const Command &total : totalsOf(timeline))
        totals.push_back({{"kind", total.kindName()},
                          {"name", total.name},
                          {"count", total.count},
                          {"time_ns", total.duration()},
                          {"estimated", total.isEstimate},
                          {"bytes", total.bytes},
                          {"memory", memoryModeNames.at(static_cast<std::size_t>(total.memory))}});
    return totals;
}

Json jsonOf(const Profile &profile)
{
    Json object{{"kernel", profile.kernel.name}, {"timing", jsonOf(profile.timing)}};
    const Command &first = profile.firstLaunch();
    object["timing"].update({{"cache", profile.isCold ? "cold" : "warm"},
                             {"first_ns", first.duration()},
                             {"first_wait_ns", first.start - first.queued}});
    object["throughput"] = jsonOf(profile.work, profile.timing.time.median);
    object["output"] = jsonOf(profile.correctness());
    object["timeline"] = {{"first", jsonOf(profile.firstRun)}, {"steady", jsonOf(profile.steadyRun)}};
    object["totals"] = jsonOfTotals(profile.steadyRun);
    object["comparisons"] = Json::array();
    for (const TimeComparison &timeComparison : profile.timeComparisons)
        object["comparisons"].push_back(jsonOf(timeComparison));
    return object;
}

Json jsonOf(const Scaling &scaling)
{
    Json lines = Json::array();
    for (const Scaling::Line &line : scaling.lines) {
        Json points = Json::array();
        for (const Scaling::Point &point : line.points) {
            points.push_back({{"value", valueOf(scaling.axis, point.value)}});
            points.back().update(entryOf(point.outcome, point.timing, point.work));
        }
        lines.push_back({{"label", line.label}, {"points", points}});
    }
    return {{"name", scaling.axis.name}, {"lines", lines}};
}

std::string fileTextOf(const Json &object)
{
    return object.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string chromeTraceOf(const std::vector<std::pair<std::string, Timeline>> &runs)
{
    Json events = Json::array();
    int process = 0;
    std::uint64_t origin = 0; // The runs follow each other.
    for (const auto &[name, timeline] : runs) {
        const auto label = [&](const char *what, int thread, const std::string &text) {
            events.push_back(
                {{"ph", "M"}, {"name", what}, {"pid", process}, {"tid", thread}, {"args", {{"name", text}}}});
        };
        const auto slice = [&](const std::string &text, const Command &command, int thread, std::uint64_t from,
                               std::uint64_t to) {
            events.push_back({{"ph", "X"},
                              {"name", text},
                              {"cat", command.kindName()},
                              {"pid", process},
                              {"tid", thread},
                              {"ts", double(origin + from) / 1000},
                              {"dur", double(to - from) / 1000},
                              {"args", {{"bytes", command.bytes}}}});
        };
        ++process;
        label("process_name", 0, name);
        label("thread_name", 2 * process, "device");
        label("thread_name", 2 * process + 1, "queue");
        for (const Command &command : timeline) {
            slice("queued", command, 2 * process + 1, command.queued, command.submitted);
            slice("submitted", command, 2 * process + 1, command.submitted, command.start);
            slice(command.count > 1 ? format("{} × {}", command.label(), formatCount(command.count)) : command.label(),
                  command, 2 * process, command.start, command.end);
        }
        origin += timeline.empty() ? 0 : timeline.back().end;
    }
    return fileTextOf({{"traceEvents", events}, {"displayTimeUnit", "ns"}});
}

} // namespace kernelpad
