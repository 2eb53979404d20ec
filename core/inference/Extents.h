#pragma once

#include "core/inference/Draft.h"

namespace kernelpad::inference {

/// Completes a draft whose scalars and launch are set. The two depend on each other: an index must suit the buffer that
/// it points into, and a buffer that only indexes reach is as long as they need.
void addFillsAndExtents(const Task &task, const Choices &choices, Draft &draft);

} // namespace kernelpad::inference
