#pragma once

#include "core/features/labs/Grade.h"

namespace kernelpad {

/// The solutions, the starters and the sample answers, each named by its file. Throws if a solution is missing.
std::vector<Submission> specimensOf(const Lab &lab);
/// The lab's errors and likely mistakes, judged from the grades of its own answers and from the attacks. `drawn` are
/// the cases' plans with the inputs that grading draws.
std::vector<Diagnostic> reviewOf(const Gradebook &gradebook, const std::vector<std::shared_ptr<const Plan>> &drawn);

} // namespace kernelpad
