#pragma once

#include "core/features/check/Simulation.h"

namespace kernelpad {

/// Checks the other steps of a kernel that feeds itself, each on the inputs that the chosen device has left for it.
/// `known` is the check of one step. `steps` is the number of the last, or 0 for as many as a sample has room for.
///
/// Returns the check of the earliest step that has findings, or else `known` with all steps' warnings and coverage. A
/// Stop, or a step that cannot be run, only shows in that.
InspectionPtr checkOtherSteps(const CheckScope &context, const InspectionPtr &known, std::uint64_t steps,
                              const CheckBudget &budget);

} // namespace kernelpad
