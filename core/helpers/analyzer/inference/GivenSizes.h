#pragma once

#include "core/helpers/analyzer/inference/LaunchDraft.h"

namespace kernelpad::inference {

/// Sets the open sizes so that the kernel uses the given buffers and the given launch in full.
void solveForGivenSizes(const Task &task, const LaunchDraft &draft, Choices &choices);
/// Where a given buffer has an element for each group or work-item, finds the local size that it was made for.
void solveForLocalSize(const Task &task, Choices &choices);
/// The open sizes that a polynomial rests on, whether or not they are solved.
std::set<AtomId> openSizesIn(const Task &task, const LaunchDraft &draft, const Polynomial &value);

} // namespace kernelpad::inference
