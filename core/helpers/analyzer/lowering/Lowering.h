#pragma once

#include "core/helpers/analyzer/lowering/ScalarCode.h"

namespace llvm {
class Function;
}

namespace kernelpad::inference {

/// Inlines and simplifies the kernel in place, and spells it as scalar code. Throws if it is too long.
ScalarCode lower(llvm::Function &kernel, const KernelInfo &info);

} // namespace kernelpad::inference
