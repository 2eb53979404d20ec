#pragma once

#include "core/helpers/analyzer/clang/CudaSignatures.h"

namespace kernelpad {

/// A source that clang has read once, and that can be compiled for any target.
class Precompiler
{
public:
    /// `isForSimulator` adds the functions that the simulator lacks to OpenCL C. CUDA is the same for every target.
    Precompiler(protocol::Analyze program, bool isForSimulator);
    Precompiler(const Precompiler &) = delete;
    Precompiler &operator=(const Precompiler &) = delete;
    ~Precompiler();

    const Precompiled &compiledFor(CompileTarget target);
    /// The layouts of a CUDA source's arguments.
    protocol::Analysis layouts() const;
    const std::map<std::string, std::string> &defines() const { return m_clang.defines; }

private:
    Precompiled compileCuda(CompileTarget target) const;
    Precompiled compileOpenCl(CompileTarget target) const;
    std::unique_ptr<llvm::Module> copyOfModule(CompileTarget target) const;

    protocol::Analyze m_program;
    std::unique_ptr<llvm::LLVMContext> m_context;
    std::vector<CudaSignature> m_signatures;
    ClangOutput m_clang;
    std::map<CompileTarget, Precompiled> m_results;
};

} // namespace kernelpad
