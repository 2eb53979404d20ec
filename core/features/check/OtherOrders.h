#pragma once

#include "core/engine/DeviceWorker.h"
#include "core/project/Plan.h"

namespace kernelpad {

/// How many seeded orders a launch with atomics is tried in.
constexpr std::uint64_t orderCount = 3;

/// A run in the traced simulator, with its groups and work-items taking turns in a seeded order.
struct OrderTrial
{
    std::vector<protocol::Traced> launches; ///< Those that have lost an update.
    /// Unset unless the run has ended. One that waits for an order that it does not get proves nothing.
    std::optional<protocol::Ran> ran;
};

/// `seed` must not be 0. Throws only if the job is stopped.
OrderTrial tryOrder(DeviceWorker &simulator, Launch launch, std::uint64_t seed, std::uint64_t instructionLimit,
                    const JobContext &job);

/// A note for each buffer that two runs of the plan have left with different values.
std::vector<std::string> differencesBetween(const protocol::Ran &first, const protocol::Ran &second, const Plan &plan);

/// A twentieth of the simulator's usual speed, so that it is the count that ends a run, also on a busy machine.
constexpr double slowestInstructionsPerSecond = 400'000;

} // namespace kernelpad
