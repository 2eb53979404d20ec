#pragma once

#include "core/helpers/analyzer/clang/CudaSignatures.h"
#include "core/helpers/analyzer/spir/Instructions.h"

namespace kernelpad::spir {

/// Moves a flattened kernel into a new function that takes all of the signature's arguments, and that describes them as
/// an OpenCL kernel does.
llvm::Function &withCudaArguments(llvm::Function &kernel, const CudaSignature &signature, const std::string &name);

} // namespace kernelpad::spir
