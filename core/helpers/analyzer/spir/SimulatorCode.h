#pragma once

#include "core/helpers/analyzer/spir/Instructions.h"

namespace kernelpad::spir {

/// Replaces `kernelpad_scratch()` with a local array that has no name, so that no race is reported in it.
void addScratchArray(llvm::Function &kernel);

/// The last step for the simulator. It leaves only instructions that Oclgrind and Kernelpad's plugin know.
void finishForSimulator(llvm::Function &kernel, bool isCuda);

} // namespace kernelpad::spir
