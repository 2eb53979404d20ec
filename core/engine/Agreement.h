#pragma once

#include "core/engine/Results.h"
#include "core/study/Measurements.h"

// Whether one run stands for the same computation as another.
namespace kernelpad {

/// The first buffer, or with `scalarsToo` any value, that both plans have and that differs; otherwise empty.
std::string differingInput(const Plan &a, const Plan &b, bool scalarsToo);

/// By its expectations and its `noinit` buffers.
Check checkOf(const RunResult &result);

/// Compares the buffers that either run has changed, by their names; only those with an expectation, if there are any,
/// which then sets the tolerance too. The runs have the same inputs.
Check compareOutputs(const RunResult &result, const RunResult &reference, const Tolerance &tolerance,
                     const std::stop_token &stop);

} // namespace kernelpad
