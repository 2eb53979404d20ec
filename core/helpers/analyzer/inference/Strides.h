#pragma once

#include "core/helpers/analyzer/inference/LaunchDraft.h"

namespace kernelpad::inference {

/// Gives each stride that is still open the least value that keeps the rows which it separates from overlapping.
void defineStrides(const Task &task, const Choices &choices, Values &values);

} // namespace kernelpad::inference
