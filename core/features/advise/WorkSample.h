#pragma once

#include "core/features/advise/KernelWork.h"
#include "core/features/check/CheckRequest.h"

namespace kernelpad {

/// A launch's work, from a few seconds on the simulator.
struct WorkSample
{
    TracedLaunch launch;
    PlanPtr plan;
    KernelWork work;
    double globalBytes = 0;
    /// The groups were too long to reach their end. The work is that of their beginning, so only its proportions hold.
    bool isBeginning = false;
    bool hasFaults = false;
};

/// Simulates some groups from all over the launch. If `given` is null, the project's own launch is planned. Throws if
/// the simulator cannot run the kernel.
WorkSample sampleWork(const CheckScope &context, const PlanPtr &given);

} // namespace kernelpad
