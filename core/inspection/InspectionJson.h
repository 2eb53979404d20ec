#pragma once

#include "core/inspection/Inspection.h"
#include "core/inspection/Replay.h"

#include <nlohmann/json_fwd.hpp>

// What `check --json` prints.
namespace kernelpad {

nlohmann::ordered_json jsonOf(const Inspection &inspection);
/// With its first `mostSteps` steps.
nlohmann::ordered_json jsonOf(const Replay &replay, std::size_t mostSteps);
/// A work-item's global id, with as many numbers as the launch has dimensions.
nlohmann::ordered_json jsonOfItem(const IndexSpace &space, std::uint64_t item);

} // namespace kernelpad
