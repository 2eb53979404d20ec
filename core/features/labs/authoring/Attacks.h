#pragma once

#include "core/features/labs/Grade.h"

namespace kernelpad {

/// Makes other answers from the solution: with one small mistake each, with one work-item that does all the work, and
/// with sums in double precision. A solution whose work-items wait for each other has no serial form.
std::vector<Attack> attacksOn(const Sources &solution);

} // namespace kernelpad
