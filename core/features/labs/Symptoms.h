#pragma once

#include "core/features/labs/CountedRun.h"

// Says what a failed case's numbers mean. Each answer is a clause that holds no number, so that a class's faults can be
// counted by it. It is not translated yet, and may be empty.
namespace kernelpad {

/// The pattern in the wrong values of the first wrong buffer.
const char *symptomOf(const RunResult &result);
/// Why the run may have missed this budget.
const char *symptomOf(const CaseBudget &budget, const CountedRun &run);
/// Whether a few work-items have done far more than their share, which also spoils most other counts.
bool isSerial(const CountedRun &run);

} // namespace kernelpad
