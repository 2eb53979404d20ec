#pragma once

#include "core/features/labs/Grade.h"

namespace kernelpad {

/// The solution, the starter and the wrong answers, each named by its file. Throws if there is no solution.
std::vector<Submission> specimensOf(const Lab &lab);
/// What is wrong with the lab or looks so, once those are marked with their hidden cases shown.
std::vector<Diagnostic> reviewOf(const Gradebook &gradebook);

} // namespace kernelpad
