#pragma once

#include "core/helpers/analyzer/inference/Search.h"

namespace kernelpad::inference {

/// Uses a trial run to size each buffer that the model has no close bound for. It takes the plainest expression in the
/// launch's sizes that covers what was touched.
void measureExtents(const Task &task, Attempt &attempt);

} // namespace kernelpad::inference
