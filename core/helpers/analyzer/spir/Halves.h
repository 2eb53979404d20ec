#pragma once

#include "core/helpers/analyzer/spir/Instructions.h"

namespace kernelpad::spir {

/// The simulator can only move a `half`. So each operation on one is done in `float` and then rounded, which gives the
/// same result.
void computeHalvesAsFloats(llvm::Function &kernel);

} // namespace kernelpad::spir
