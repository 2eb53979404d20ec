#pragma once

#include "core/engine/FeatureJob.h"
#include "core/features/labs/Grade.h"

namespace kernelpad {

/// The job publishes a gradebook after each submission that it grades, and a final gradebook at the end.
struct LabRequest
{
    using Result = GradebookPtr;
    static constexpr auto name = "lab";
    /// A Check ends as a mismatch unless every case passes. A Validate ends as a mismatch if the lab has a fault.
    enum class Task { Check, Validate, Handout, Grade };

    Task task = Task::Check;
    LabPtr lab;
    DeviceInfo device;
    Submission work; ///< The submission that a Check grades.
    std::filesystem::path submissions;
    /// The folder for the handout or the grades. If empty, grades go beside the submissions.
    std::filesystem::path out;
    bool isSandboxed = true; ///< Applies to grading only.
    /// The most submissions to grade at a time. There is never more than one for each core.
    std::size_t jobs = SIZE_MAX;
    std::vector<DeviceInfo> peers; ///< Devices of the same kind on other machines, which share the work.
};

void execute(const JobScope<LabRequest> &context);

} // namespace kernelpad
