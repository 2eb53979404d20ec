#pragma once

#include "core/features/check/CheckRequest.h"

#include <limits>

namespace kernelpad {

/// The simulator's cost of setting up one work-item, counted in instructions.
constexpr std::uint64_t itemInstructions = 50;

/// How much a check may simulate. A sample is counted in instructions, not in seconds, so that it covers the same
/// groups each time; the clock only ends one that is unusually slow.
struct CheckBudget
{
    static constexpr double unlimited = std::numeric_limits<double>::infinity();

    Coverage::Aim aim = Coverage::Aim::Everything;
    /// A sample ends after this many instructions, unless the whole launch takes at most twice as many.
    double instructions = unlimited;
    double seconds = unlimited;
    /// If set, the instruction limit applies only once the check has found a fault that can crash a device.
    bool seeksCrash = false;

    /// The budget of the Check command.
    static CheckBudget of(const CheckRequest &request);

    /// Only the quick check of a run cuts a group short. Any other check lets a group that it has begun run to its end,
    /// or to the request's time limit.
    bool cutsGroupsShort() const { return aim == Coverage::Aim::BesideRun; }
};

} // namespace kernelpad
