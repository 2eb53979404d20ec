#pragma once

#include "core/features/check/CallFaults.h"
#include "core/features/check/TracedLaunch.h"

namespace kernelpad {

/// The words for an AbsentLane, an OwnLaneAbsent or an IdleLane.
FaultWords wordsOfWarpFault(const Incident &incident, const TracedLaunch &launch);
/// The fix of a race that only happens among the lanes of one warp.
std::string fixOfLockStep(const Incident &race);
/// What an undefined value does: "reaches the output".
std::string_view effectOf(const Incident &incident);

} // namespace kernelpad
