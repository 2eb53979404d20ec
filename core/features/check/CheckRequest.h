#pragma once

#include "core/engine/FeatureJob.h"
#include "core/features/check/Inspection.h"

namespace kernelpad {

struct CheckOptions
{
    static constexpr std::uint64_t everyGroup = UINT64_MAX;
    static constexpr std::uint64_t usualMemoryCap = std::uint64_t{512} << 20;

    MemoryModel model;
    std::uint64_t groups = 0; ///< The number of groups to simulate; 0 for as many as fit in the time limit.
    std::uint64_t memoryCap = usualMemoryCap;
    std::uint64_t item = 0;           ///< The work-item that a replay follows.
    std::shared_ptr<const Plan> plan; ///< For a replay, the launch that was checked, with its inputs.
    /// If set and `groups` is 0, the check simulates a few seconds' worth of groups, which is enough for counts.
    bool isSample = false;
    /// The number of steps to check in a kernel that feeds itself; 0 for as many of the first steps as fit in a sample.
    std::uint64_t steps = 0;
};

/// Simulates the launch, or as many of its groups as the options allow. The job ends with Status::Findings if there are
/// any, and with Status::Partial if it covered less than it aimed at. It publishes a result even if it is stopped.
struct CheckRequest : LaunchRequest
{
    using Result = InspectionPtr;
    static constexpr auto name = "check";

    CheckOptions check;

    /// Leaves out the expectations, since working them out may take longer than the check.
    static CheckRequest of(LaunchRequest launch, const CheckOptions &options)
    {
        launch.project.setup.expectations = {};
        return {std::move(launch), options};
    }
};

/// Records every step of the work-item that the options name.
struct ReplayRequest : CheckRequest
{
    using Result = ReplayPtr;
    static constexpr auto name = "replay";
};

using CheckScope = JobScope<CheckRequest>;

void execute(const CheckScope &context);
void execute(const JobScope<ReplayRequest> &context);

} // namespace kernelpad
