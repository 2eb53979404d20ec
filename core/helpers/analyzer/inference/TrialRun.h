#pragma once

#include "core/helpers/analyzer/inference/LaunchDraft.h"

namespace kernelpad::inference {

/// A sign that a launch does not suit its kernel. A trial knows nothing of missing barriers or atomics, so that no
/// launch is ever chosen for hiding one.
enum class Symptom {
    Outside, ///< Below a buffer's start, absurdly far beyond it, between its elements, or outside what has a fixed
             ///< size.
    Overlap, ///< Two work-items write one place, or one reads global memory that another writes.
    /// The same in local memory. Only a group's size or a stride is tried against it, since a missing barrier looks
    /// alike.
    LocalOverlap,
    Unset,    ///< Local memory is read that no work-item of the group ever writes.
    Diverged, ///< At a barrier.
    DivisionByZero,
};

struct TrialResult
{
    std::vector<bool> hasRun; ///< By block.
    std::set<std::pair<Register, Symptom>> symptoms;
    std::vector<Triple> ends;        ///< By argument: the byte after the last that was touched, or the same in pixels.
    std::set<std::uint32_t> overrun; ///< The given arguments whose end it went past.
    bool hasStored = false;          ///< To a buffer or an image.
    bool isCut = false;              ///< A group had not ended when its time was up.
    bool isWhole = false;
    std::uint64_t steps = 0;
    double stepsOfLaunch = 0; ///< Scaled up to all groups.
};

/// Interprets the first and the last group of a draft, and then others until it has taken `steps` steps.
TrialResult runTrial(const Task &task, const Choices &choices, const LaunchDraft &draft, std::uint64_t steps);

} // namespace kernelpad::inference
