#pragma once

#include "core/engine/LaunchPreparer.h"
#include "core/features/labs/Grade.h"

namespace kernelpad {

/// A lab, made ready for grading. Inputs, launches, expected values and budgets are worked out once, from the lab's own
/// source, so nothing in a submission has a say in them. Any number of threads may read it.
struct PreparedLab
{
    LabPtr lab;
    DeviceInfo device;
    DeviceInfo simulator; ///< Unset if no case is counted.
    protocol::HelperCommand worker;
    std::vector<PlanPtr> plans; ///< The plan of each case.

    /// The request that runs these sources on a case, on the simulator or the device.
    LaunchRequest requestFor(const Sources &sources, const LabCase &labCase, bool isSimulated) const;
};

/// With `secrets`, every helper runs in the sandbox, which shows none of those folders. Throws if the lab is at fault,
/// or the sandbox is missing.
PreparedLab prepareLab(LaunchPreparer &preparer, LabPtr lab, const DeviceInfo &device,
                       const std::optional<std::vector<std::filesystem::path>> &secrets, const JobContext &job);

/// Grades one submission, with helpers of its own that end with the call. Throws only if the job is stopped.
Grade mark(const PreparedLab &prepared, Submission submission, bool showsHidden, const JobContext &job);

} // namespace kernelpad
