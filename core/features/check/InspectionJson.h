#pragma once

#include "core/features/check/Inspection.h"
#include "core/features/check/Replay.h"
#include "core/features/check/RunCheck.h"

#include <nlohmann/json_fwd.hpp>

// The JSON that `check --json` prints, and that `run --json` prints for its quick check.
namespace kernelpad {

nlohmann::ordered_json jsonOf(const Inspection &inspection);
/// The findings and the coverage alone.
nlohmann::ordered_json jsonOf(const RunCheck &check);
/// Includes only the replay's first `mostSteps` steps.
nlohmann::ordered_json jsonOf(const Replay &replay, std::size_t mostSteps);
/// A work-item's global id, with as many numbers as the launch has dimensions.
nlohmann::ordered_json jsonOfItem(const IndexSpace &space, std::uint64_t item);

} // namespace kernelpad
