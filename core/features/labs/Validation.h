#pragma once

#include "core/features/labs/Grade.h"

namespace kernelpad {

/// The solution, the starter and the wrong answers, each named by its file. Throws if there is no solution.
std::vector<Submission> specimensOf(const Lab &lab);
/// The lab's errors and likely mistakes, judged from the grades of its own answers with the hidden cases shown.
std::vector<Diagnostic> reviewOf(const Gradebook &gradebook);

} // namespace kernelpad
