#pragma once

#include "core/features/check/Simulation.h"

namespace kernelpad {

/// Checks the other steps of a kernel that feeds itself, each on the inputs that the chosen device has left for it.
/// `known` is the check of one step. `steps` is the number of the last step to check, or 0 for as many as fit in a
/// sample.
///
/// Returns the check of the earliest step that has findings, or else `known` with all steps' warnings and coverage. If
/// the job is stopped or a step cannot be run, that only shows in the coverage.
InspectionPtr checkOtherSteps(const CheckScope &context, const InspectionPtr &known, std::uint64_t steps,
                              const CheckBudget &budget);

} // namespace kernelpad
