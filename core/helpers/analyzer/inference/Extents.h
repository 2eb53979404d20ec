#pragma once

#include "core/helpers/analyzer/inference/LaunchDraft.h"

namespace kernelpad::inference {

/// Adds fills and extents to a draft whose scalars and launch are set. Fills and extents depend on each other: an index
/// must suit the buffer that it points into, and a buffer that only such indexes reach is as long as they need.
void addFillsAndExtents(const Task &task, const Choices &choices, LaunchDraft &draft);

} // namespace kernelpad::inference
