#pragma once

#include "core/engine/Results.h"
#include "core/features/measure/Measurements.h"

// Whether one run stands for the same computation as another.
namespace kernelpad {

/// The name of the first buffer that both plans have with different contents; empty if there is none. With
/// `scalarsToo`, a differing value also counts, and so does an inferred argument that only one plan has.
std::string differingInput(const Plan &a, const Plan &b, bool scalarsToo);

/// Judges a run by its expectations and its `noinit` buffers.
Correctness correctnessOf(const RunResult &result);

/// Compares a buffer that both runs have alike, and gives the details in `comparison`.
Correctness compareOutput(const std::string &name, const RunResult &result, const RunResult &reference,
                          const Tolerance &tolerance, const std::stop_token &stop, Comparison &comparison);

/// Compares, by name, the buffers that either run has changed. A buffer with an expectation uses that expectation's
/// tolerance. The runs must have the same inputs.
Correctness compareOutputs(const RunResult &result, const RunResult &reference, const Tolerance &tolerance,
                           const std::stop_token &stop);

} // namespace kernelpad
