#pragma once

#include "core/engine/FeatureJob.h"
#include "core/features/labs/Grade.h"

namespace kernelpad {

/// The job publishes a gradebook whenever a submission is graded, and a last one when all is done.
struct LabRequest
{
    using Result = GradebookPtr;
    /// A check ends as a mismatch unless every case passes, and a validation if the lab has a fault.
    enum class Task { Check, Validate, Handout, Grade };

    Task task = Task::Check;
    LabPtr lab;
    DeviceInfo device;
    Submission work; ///< To check.
    std::filesystem::path submissions;
    std::filesystem::path out;     ///< For the handout or the grades. Those go beside the submissions if it is empty.
    bool isSandboxed = true;       ///< Only grading ever is.
    std::size_t jobs = SIZE_MAX;   ///< The most submissions at a time. There is never more than one for each core.
    std::vector<DeviceInfo> peers; ///< Devices of the same kind on other machines, which share the work.
};

void execute(const JobScope<LabRequest> &context);

} // namespace kernelpad
