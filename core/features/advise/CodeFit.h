#pragma once

#include "core/features/advise/KernelWork.h"
#include "core/features/compiled/CompiledCode.h"

namespace kernelpad {

/// A trace counts the source as it is written. This adds what the compiler has made of it.
void fitToCode(KernelWork &work, const CompiledCode &code, bool isGpu);

} // namespace kernelpad
