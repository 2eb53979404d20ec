#pragma once

#include "core/features/measure/History.h"

#include <nlohmann/json_fwd.hpp>

// Measurements as `--json` prints them and as files hold them.
namespace kernelpad {

using Json = nlohmann::ordered_json;

Json jsonOf(const Interval &ratio);
/// An axis's value as a number, if that reads back as the same text.
Json valueOf(const Axis &axis, const std::string &text);
/// One point of a scaling or a sweep.
Json entryOf(const Outcome &outcome, const Timing &timing, const Workload &work);
Json jsonOf(const Timing &timing);
Json jsonOf(const Workload &work, double nanoseconds);
Json jsonOf(const Correctness &check);
Json jsonOf(const TimeComparison &timeComparison);
Json jsonOf(const Ceilings &ceilings);
Json jsonOfTotals(const Timeline &timeline);
Json jsonOf(const Profile &profile);
Json jsonOf(const Scaling &scaling);
Json jsonOf(const Version &version);

/// These functions read back what jsonOf() wrote. They throw the JSON library's exceptions.
Timing timingFrom(const Json &object);
Workload workloadFrom(const Json &object);
Correctness correctnessFrom(const Json &object);
TimeComparison timeComparisonFrom(const Json &object);

std::string fileTextOf(const Json &object);

/// The timelines in the Trace Event format, which Perfetto and Chrome open. Each run appears as a process with the
/// run's name.
std::string chromeTraceOf(const std::vector<std::pair<std::string, Timeline>> &runs);

} // namespace kernelpad
