#pragma once

#include "core/helpers/analyzer/spir/Instructions.h"

#include <set>

namespace kernelpad::spir {

/// Inlines every call, so that each pointer's address space can be seen. The source's variables stay in memory, with
/// their debug information. Throws if the kernel uses something that SPIR 1.2 cannot express, or calls one of the
/// `undefined` functions.
void flatten(llvm::Function &kernel, const std::set<std::string> &undefined);

/// Gives the kernel its own copy of each local array that it uses. Both drivers find those by the kernel's name.
void adoptLocalArrays(llvm::Function &kernel);

/// Moves the formats of `printf` to constant memory, and spells them as OpenCL C does.
void mendPrintf(llvm::Function &kernel);

} // namespace kernelpad::spir
