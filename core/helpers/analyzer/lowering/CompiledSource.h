#pragma once

#include "core/helpers/analyzer/lowering/ScalarCode.h"
#include "core/model/Precompiled.h"

#include <map>
#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace kernelpad::inference {

/// A source as clang compiles it.
class CompiledSource
{
public:
    /// Compiles OpenCL C. `prelude` goes in front, and takes no line numbers. `standard` is a flag such as
    /// "-cl-std=CL1.2". Throws with the first error.
    CompiledSource(const std::string &prelude, const std::string &source, const std::string &standard);
    /// Takes CUDA as it is compiled for the simulator. Throws with the first error.
    CompiledSource(const Precompiled &precompiled, std::map<std::string, std::string> defines);
    CompiledSource(const CompiledSource &) = delete;
    CompiledSource &operator=(const CompiledSource &) = delete;
    ~CompiledSource();

    /// The kernels in the order of the source, without the facts that only a device can tell.
    const std::vector<KernelInfo> &kernels() const { return m_kernels; }
    /// The macros without parameters that the source itself defines, as they stand at its end.
    const std::map<std::string, std::string> &defines() const { return m_defines; }
    /// Returns the value for SourceDescription::pixelFamilies.
    std::map<std::string, std::map<std::string, PixelFamily>> pixelFamilies();
    /// Throws if there is no such kernel, or it is too long.
    const ScalarCode &codeOf(const std::string &kernel);

private:
    std::unique_ptr<llvm::LLVMContext> m_context;
    std::unique_ptr<llvm::Module> m_module;
    std::vector<KernelInfo> m_kernels;
    std::map<std::string, std::string> m_defines;
    std::map<std::string, ScalarCode> m_code;
};

} // namespace kernelpad::inference
