#pragma once

#include "core/engine/FeatureJob.h"
#include "core/features/measure/ComparisonTarget.h"

namespace kernelpad {

/// Times the kernel, and then compares it with each target. The job ends as a mismatch if the output is wrong.
struct ProfileRequest : LaunchRequest
{
    using Result = ProfilePtr;
    static constexpr auto name = "profile";

    std::vector<ComparisonTarget> targets;
};

/// Times the kernel and each target for every value of the name that the project varies.
struct ScalingRequest : LaunchRequest
{
    using Result = ScalingPtr;
    static constexpr auto name = "scaling";

    std::vector<ComparisonTarget> targets;
};

/// Measures the device's ceilings, unless they are remembered.
struct CeilingsRequest : LaunchRequest
{
    using Result = Ceilings;
    static constexpr auto name = "ceilings";

    bool isFresh = false; ///< Whether to measure even if the ceilings are remembered.
};

void execute(const JobScope<ProfileRequest> &context);
void execute(const JobScope<ScalingRequest> &context);
void execute(const JobScope<CeilingsRequest> &context);

} // namespace kernelpad
