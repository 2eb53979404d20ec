#pragma once

#include "core/helpers/analyzer/inference/Search.h"

namespace kernelpad::inference {

/// Says where the given sizes contradict each other or leave a part undone, and where a buffer had to be made longer.
void addDoubts(const Task &task, const Attempt &attempt, std::string_view source, InferredLaunch &launch);

} // namespace kernelpad::inference
