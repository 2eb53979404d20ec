#pragma once

#include "core/helpers/analyzer/inference/LaunchDraft.h"

namespace kernelpad::inference {

/// A sign that a launch does not suit its kernel. A trial knows nothing of missing barriers or atomics, so that no
/// launch is ever chosen for hiding one.
enum class Symptom {
    /// An access is below a buffer's start, absurdly far beyond it, between its elements, or outside an object of a
    /// fixed size.
    Outside,
    Overlap, ///< Two work-items write one place, or one reads global memory that another writes.
    /// An overlap in local memory. The search varies only the group size or a stride to remove it, since a missing
    /// barrier has the same symptom.
    LocalOverlap,
    Unset,    ///< The kernel reads local memory that no work-item of the group ever writes.
    Diverged, ///< The work-items diverge at a barrier.
    DivisionByZero,
};

struct TrialResult
{
    std::vector<bool> hasRun; ///< Whether each block has run.
    std::set<std::pair<Register, Symptom>> symptoms;
    /// For each argument, the offset just past the last byte that was touched; for an image, the coordinates just past
    /// the last pixel.
    std::vector<Triple> ends;
    std::set<std::uint32_t> overrun; ///< The given arguments that were accessed past their end.
    bool hasStored = false;          ///< Whether the kernel stored to a buffer or an image.
    bool isCut = false;              ///< A group had not ended when its time was up.
    bool isWhole = false;
    std::uint64_t steps = 0;
    double stepsOfLaunch = 0; ///< The number of steps, scaled up to all groups.
};

/// Interprets the first and the last group of a draft, and then others until it has taken `steps` steps.
TrialResult runTrial(const Task &task, const Choices &choices, const LaunchDraft &draft, std::uint64_t steps);

} // namespace kernelpad::inference
