#pragma once

#include "core/helpers/analyzer/spir/Instructions.h"

namespace kernelpad::spir {

/// Makes the first work-item of each group run all of the group's threads in turn, as coroutines, while the others do
/// nothing. The driver then sees no barrier, and the lanes of a warp can wait for each other alone. The kernel must be
/// flattened. `headers/scheduler.cl` decides which thread runs next.
void scheduleThreadsInTurn(llvm::Function &kernel);

} // namespace kernelpad::spir
