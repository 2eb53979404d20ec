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

/// Draws the random inputs of each case anew, from the secret. A case keeps its own if the solution fails with the new
/// ones, as it does where the expected values are in a file. The lab must have a solution.
PreparedLab withSecretInputs(PreparedLab prepared, std::string_view secret, const JobContext &job);
/// The lab's own secret, or else one that nobody can know without its solution.
std::string secretOf(const Lab &lab);

/// With UntilFailure, a grade that has a failure has only that case.
enum class Extent { AllCases, UntilFailure };

/// Grades one submission, with helpers of its own that end with the call. Throws only if the job is stopped.
Grade mark(const PreparedLab &prepared, Submission submission, const JobContext &job, Extent extent = Extent::AllCases);

} // namespace kernelpad
