#pragma once

#include "core/features/check/CheckRequest.h"

#include <limits>

namespace kernelpad {

/// What it costs the simulator to set up a work-item, as instructions.
constexpr std::uint64_t itemInstructions = 50;

/// How much a check may simulate. A sample is counted in instructions, not in seconds, so that it covers the same
/// groups each time; the clock only ends one that is unusually slow.
struct CheckBudget
{
    static constexpr double unlimited = std::numeric_limits<double>::infinity();

    Coverage::Aim aim = Coverage::Aim::Everything;
    double instructions = unlimited; ///< A sample ends here, unless the whole launch is at most twice as much.
    double seconds = unlimited;
    bool seeksCrash = false; ///< The instructions limit it only once it has a finding that can crash a device.

    /// For the Check command.
    static CheckBudget of(const CheckRequest &request);

    /// Any other check lets a group that it has begun run to its end, or to the request's time limit.
    bool cutsGroupsShort() const { return aim == Coverage::Aim::BesideRun; }
};

} // namespace kernelpad
