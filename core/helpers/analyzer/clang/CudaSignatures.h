#pragma once

#include "core/helpers/analyzer/clang/Frontend.h"
#include "core/ipc/Messages.h"

namespace kernelpad {

/// A kernel of a CUDA source. Its arguments are its parameters, then the variables that it uses, and last any
/// `extern __shared__` array.
struct CudaSignature
{
    KernelInfo info;      ///< Its `symbol` is an expression for the kernel's address, as NVRTC takes it.
    std::string function; ///< Its name in the module.
    std::vector<protocol::AnalyzedArgument> layouts;
    /// For each argument that is no parameter, the names in the module of what it stands for.
    std::vector<std::vector<std::string>> variables;
};

/// In the order of the source. A template that has no instance is listed with an obstacle. If `generator` is null, it
/// is not known which kernel uses which variable, so each kernel gets all that are used.
std::vector<CudaSignature> cudaSignaturesIn(clang::ASTContext &tree, clang::CodeGenerator *generator,
                                            std::string_view source);

} // namespace kernelpad
