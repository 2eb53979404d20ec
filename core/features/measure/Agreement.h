#pragma once

#include "core/engine/Results.h"
#include "core/features/measure/Measurements.h"

// Whether one run stands for the same computation as another.
namespace kernelpad {

/// The first buffer that both plans have and that differs; otherwise empty. With `scalarsToo`, also a value, and an
/// argument that only one has and whose value is a guess.
std::string differingInput(const Plan &a, const Plan &b, bool scalarsToo);

/// By its expectations and its `noinit` buffers.
Correctness correctnessOf(const RunResult &result);

/// Compares a buffer that both runs have alike, and gives the details in `comparison`.
Correctness compareOutput(const std::string &name, const RunResult &result, const RunResult &reference,
                          const Tolerance &tolerance, const std::stop_token &stop, Comparison &comparison);

/// Compares the buffers that either run has changed, by their names. One with an expectation has its tolerance. The
/// runs have the same inputs.
Correctness compareOutputs(const RunResult &result, const RunResult &reference, const Tolerance &tolerance,
                           const std::stop_token &stop);

} // namespace kernelpad
