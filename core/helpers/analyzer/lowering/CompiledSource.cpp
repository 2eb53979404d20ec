#include "core/helpers/analyzer/lowering/CompiledSource.h"

#include "core/base/Outcome.h"
#include "core/helpers/analyzer/lowering/ClangHeader.h"
#include "core/helpers/analyzer/lowering/Lowering.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace kernelpad::inference {
namespace {

constexpr auto sourceName = "/source.cl";
constexpr auto preludeName = "/prelude.h";

class Compilation : public clang::EmitLLVMOnlyAction
{
public:
    Compilation(llvm::LLVMContext &context, std::map<std::string, std::string> &defines)
        : EmitLLVMOnlyAction(&context)
        , m_defines(defines)
    {}

protected:
    void EndSourceFileAction() override
    {
        const clang::Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
        for (const auto &[name, state] : preprocessor.macros(false)) {
            const clang::MacroInfo *macro = preprocessor.getMacroInfo(name);
            if (!macro || macro->isFunctionLike() || macro->tokens_empty()
                || !preprocessor.getSourceManager().isWrittenInMainFile(macro->getDefinitionLoc()))
                continue;
            std::string &text = m_defines[name->getName().str()];
            for (const clang::Token &token : macro->tokens())
                text += (text.empty() || !token.hasLeadingSpace() ? "" : " ") + preprocessor.getSpelling(token);
        }
        EmitLLVMOnlyAction::EndSourceFileAction();
    }

private:
    std::map<std::string, std::string> &m_defines;
};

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
    const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    files->addFile(sourceName, 0, llvm::MemoryBuffer::getMemBuffer(source));
    files->addFile(preludeName, 0, llvm::MemoryBuffer::getMemBufferCopy(std::string(openClBaseHeader()) + prelude));

    // At -O0, clang would leave out the body of a function that is only `inline`.
    const std::vector<const char *> flags{"-triple",
                                          "spir64-unknown-unknown",
                                          "-x",
                                          "cl",
                                          standard.c_str(),
                                          "-fdeclare-opencl-builtins",
                                          "-cl-kernel-arg-info",
                                          "-O1",
                                          "-disable-llvm-passes",
                                          "-disable-llvm-verifier",
                                          "-disable-lifetime-markers",
                                          "-debug-info-kind=line-tables-only",
                                          "-w",
                                          "-fno-caret-diagnostics",
                                          "-include",
                                          preludeName,
                                          sourceName};
    clang::TextDiagnosticBuffer messages;
    clang::CompilerInstance compiler;
    compiler.createDiagnostics(&messages, false);
    clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), flags, compiler.getDiagnostics());
    compiler.createDiagnostics(&messages, false); // Again, so that the flags apply to them.
    compiler.createFileManager(files);
    Compilation compilation(*m_context, m_defines);
    if (compiler.ExecuteAction(compilation))
        m_module = compilation.takeModule();
    if (!m_module)
        fail(Status::BadInput, "clang does not accept the source: {}",
             messages.err_begin() == messages.err_end() ? i18n("it gives no cause") : messages.err_begin()->second);
    for (const llvm::Function &function : *m_module) {
        if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration())
            m_kernels.push_back(describe(function));
    }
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
    if (!m_code.contains(kernel))
        m_code.emplace(kernel, lower(*m_module->getFunction(kernel), *info));
    return m_code.at(kernel);
}

} // namespace kernelpad::inference
