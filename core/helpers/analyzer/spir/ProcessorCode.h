#pragma once

#include "core/helpers/analyzer/spir/Instructions.h"

namespace kernelpad::spir {

/// The last step for PoCL. The kernel must have no debug information. Returns whether its threads have to run in turn,
/// because PoCL's own barriers would give a wrong result.
bool finishForProcessor(llvm::Function &kernel, bool isCuda);

} // namespace kernelpad::spir
