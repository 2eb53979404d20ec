#include "core/helpers/analyzer/lowering/CompiledSource.h"

#include "core/base/Outcome.h"
#include "core/helpers/analyzer/clang/Frontend.h"
#include "core/helpers/analyzer/headers/Headers.h"
#include "core/helpers/analyzer/lowering/Lowering.h"
#include "core/languages/BuildLog.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace kernelpad::inference {
namespace {

[[noreturn]] void failWithLog(const std::string &log)
{
    const std::vector<Diagnostic> messages = parseBuildLog(log, {});
    const auto error = std::ranges::find(messages, Severity::Error, &Diagnostic::severity);
    fail(Status::BadInput, "clang does not accept the source: {}",
         error == messages.end() ? i18n("it gives no cause") : error->message);
}

KernelInfo describe(const llvm::Function &function)
{
    const auto part = [&](const char *list, unsigned index) {
        return function.getMetadata(list)->getOperand(index).get();
    };
    const auto text = [&](const char *list, unsigned index) {
        return llvm::cast<llvm::MDString>(part(list, index))->getString().str();
    };
    const auto number = [&](const char *list, unsigned index) {
        return llvm::mdconst::extract<llvm::ConstantInt>(part(list, index))->getZExtValue();
    };
    KernelInfo kernel{function.getName().str()};
    for (unsigned index = 0; index < function.arg_size(); ++index) {
        ArgumentInfo &argument =
            kernel.arguments.emplace_back(ArgumentInfo{text("kernel_arg_name", index), text("kernel_arg_type", index)});
        // An image or a sampler is told by what its typedef stands for.
        if (const ArgumentInfo plain{"", text("kernel_arg_base_type", index)}; plain.isImage() || plain.isSampler())
            argument.typeName = plain.typeName;
        argument.space = static_cast<AddressSpace>(number("kernel_arg_addr_space", index) % 4);
        argument.isConst = contains(text("kernel_arg_type_qual", index), "const");
        const std::string access = text("kernel_arg_access_qual", index);
        argument.access = access == "read_only"    ? Access::Read
                          : access == "write_only" ? Access::Write
                          : access == "read_write" ? Access::ReadWrite
                                                   : Access::None;
    }
    for (unsigned dimension = 0; dimension < 3 && function.getMetadata("reqd_work_group_size"); ++dimension)
        kernel.requiredGroupSize.push_back(number("reqd_work_group_size", dimension));
    return kernel;
}

} // namespace

CompiledSource::CompiledSource(const std::string &prelude, const std::string &source, const std::string &standard)
    : m_context(std::make_unique<llvm::LLVMContext>())
{
    ClangOutput output =
        runClang(*m_context, {{"-triple", "spir64-unknown-unknown", "-x", "cl", standard, "-fdeclare-opencl-builtins",
                               "-cl-kernel-arg-info", "-debug-info-kind=line-tables-only", "-w"},
                              std::string(headers::openClBase()) + prelude,
                              source});
    if (!output.module)
        failWithLog(output.log);
    m_module = std::move(output.module);
    m_defines = std::move(output.defines);
    for (const llvm::Function &function : *m_module) {
        if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration())
            m_kernels.push_back(describe(function));
    }
}

CompiledSource::CompiledSource(const Precompiled &precompiled, std::map<std::string, std::string> defines)
    : m_context(std::make_unique<llvm::LLVMContext>())
    , m_kernels(precompiled.kernels)
    , m_defines(std::move(defines))
{
    if (precompiled.hasFailed)
        failWithLog(precompiled.log);
    const llvm::StringRef bitcode(reinterpret_cast<const char *>(precompiled.module.data()), precompiled.module.size());
    if (!bitcode.empty())
        m_module = llvm::cantFail(llvm::parseBitcodeFile({bitcode, ""}, *m_context));
}

CompiledSource::~CompiledSource() = default;

std::map<std::string, std::map<std::string, PixelFamily>> CompiledSource::pixelFamilies()
{
    std::map<std::string, std::map<std::string, PixelFamily>> families;
    for (const KernelInfo &kernel : m_kernels) {
        if (std::ranges::none_of(kernel.arguments, &ArgumentInfo::isImage))
            continue;
        attempt([&] {
            for (const Instruction &step : codeOf(kernel.name).instructions) {
                if (step.op == Op::ReadPixel || step.op == Op::WritePixel)
                    families[kernel.name].emplace(kernel.arguments.at(step.constant).name,
                                                  step.isReal       ? PixelFamily::Float
                                                  : step.isUnsigned ? PixelFamily::Unsigned
                                                                    : PixelFamily::Signed);
            }
        });
    }
    return families;
}

const ScalarCode &CompiledSource::codeOf(const std::string &kernel)
{
    const auto info = std::ranges::find(m_kernels, kernel, &KernelInfo::name);
    if (info == m_kernels.end())
        fail(Status::BadInput, "clang finds no kernel '{}' in the source", kernel);
    if (!info->obstacle.empty())
        fail(Status::Refused, "{}", info->obstacle);
    if (!m_code.contains(kernel))
        m_code.emplace(kernel, lower(*m_module->getFunction(info->symbol.empty() ? kernel : info->symbol), *info));
    return m_code.at(kernel);
}

} // namespace kernelpad::inference
