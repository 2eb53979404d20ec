#pragma once

#include "core/engine/LaunchPreparer.h"
#include "core/features/check/Findings.h"
#include "core/features/labs/Grade.h"

namespace kernelpad {

/// One run of a kernel or a script in the simulator, with every group of every launch traced. Its outputs come from the
/// very launches that are counted.
struct CountedRun
{
    /// One finding for each kind and line. For a script, the message names the line of the launch.
    std::vector<Finding> findings;
    Counts counts;
    std::uint64_t items = 0; ///< The work-items of all launches.
    std::uint64_t steps = 0; ///< What they have run, in the unit of the critical path.
    bool hasAtomics = false;
    Outcome failure;     ///< This is a timeout if the run reached the instruction limit.
    RunResultPtr result; ///< Null after a failure.
};

/// `built` must be a build on a traced simulator. Throws only if the job is stopped.
CountedRun runCounted(const LaunchPreparer::Built &built, const PlanPtr &plan, const LabLimits &limits,
                      const JobContext &job);

/// Runs the plan in a seeded order. Such a run has no counts, and no result unless it has ended.
CountedRun runInOrder(const LaunchPreparer::Built &built, const PlanPtr &plan, const LabLimits &limits,
                      std::uint64_t seed, const JobContext &job);

} // namespace kernelpad
