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
    enum class Task { Check, Validate, Handout, Grade, Variant, Autograder };

    /// The rest of what grading takes.
    struct ClassOptions
    {
        std::filesystem::path roster;
        std::string assignment; ///< Canvas's name for the assignment, unless it is the lab's title.
        std::string seed;       ///< The secret that inputs are drawn from, unless it is the lab's own.
        bool isOneStudent = false;
    };

    Task task = Task::Check;
    LabPtr lab;
    DeviceInfo device;
    Submission work; ///< The submission that a Check grades.
    std::filesystem::path submissions;
    /// Where the handout, the variant, the autograder or the grades go. If empty, grades go beside the submissions.
    std::filesystem::path out;
    bool isSandboxed = true; ///< Applies to grading only.
    /// The most submissions to grade at a time. There is never more than one for each core.
    std::size_t jobs = SIZE_MAX;
    std::vector<DeviceInfo> peers; ///< Devices of the same kind on other machines, which share the work.
    ClassOptions options;
    std::filesystem::path program; ///< Kernelpad's archive, for an autograder.
};

void execute(const JobScope<LabRequest> &context);

} // namespace kernelpad
