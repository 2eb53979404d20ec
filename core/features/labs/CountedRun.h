#pragma once

#include "core/engine/LaunchPreparer.h"
#include "core/features/check/Findings.h"
#include "core/features/labs/Grade.h"

namespace kernelpad {

/// One run of a kernel or a script in the simulator, with every group of every launch traced. Its outputs come from the
/// very launches that are counted.
struct CountedRun
{
    std::vector<Finding> findings; ///< Once for each kind and line. A script's name its line.
    Counts counts{};
    Outcome failure;     ///< A timeout if it has met the limit on instructions.
    RunResultPtr result; ///< Null after a failure.
};

/// `built` is on a traced simulator. Throws only if it is stopped.
CountedRun runCounted(const LaunchPreparer::Built &built, const PlanPtr &plan, const LabLimits &limits,
                      const JobContext &job);

} // namespace kernelpad
