#include "core/helpers/analyzer/spir/Precompiler.h"

#include "core/helpers/analyzer/clang/Preludes.h"
#include "core/helpers/analyzer/spir/AddressSpaces.h"
#include "core/helpers/analyzer/spir/CudaArguments.h"
#include "core/helpers/analyzer/spir/Flattening.h"
#include "core/helpers/analyzer/spir/ProcessorCode.h"
#include "core/helpers/analyzer/spir/SimulatorCode.h"
#include "core/languages/cuda/CudaLanguage.h"
#include "core/languages/opencl/MissingFeatures.h"
#include "core/model/WarpFunctions.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace kernelpad {
namespace {

constexpr auto spirTriple = "spir64-unknown-unknown";
/// NVIDIA's limit for what a kernel declares with a size.
constexpr std::uint64_t mostStaticSharedBytes = 48 << 10;

std::vector<std::string> flagsFor(const protocol::Analyze &program)
{
    // The simulator reads this bitcode with LLVM 14, which has no opaque pointers.
    std::vector<std::string> flags{"-no-opaque-pointers", "-debug-info-kind=standalone",
                                   "-dwarf-version=4",    "-ffp-contract=on",
                                   "-ferror-limit",       "20"};
    if (isCuda(program.options)) { // Clang's own CUDA mode has no target that SPIR could be made from.
        std::ranges::copy(cudaDialectFlags(), std::back_inserter(flags));
        flags.insert(flags.end(),
                     {"-triple", "spirv64", "-aux-triple", "x86_64-pc-linux-gnu", "-fcuda-is-device", "-x", "hip"});
    } else {
        flags.insert(flags.end(), {"-triple", spirTriple, "-x", "cl", standardFor(program), "-fdeclare-opencl-builtins",
                                   "-cl-kernel-arg-info", "-cl-ext=-cl_intel_subgroups,-cl_intel_subgroups_short",
                                   "-cl-ext=-cl_amd_media_ops,-cl_amd_media_ops2"});
    }
    for (const std::string_view option : split(program.options, ' ')) {
        if (isOneOf(option, "-w -Werror -cl-single-precision-constant -cl-fast-relaxed-math -cl-finite-math-only "
                            "-cl-mad-enable -cl-uniform-work-group-size"))
            flags.emplace_back(option);
    }
    return flags;
}

/// Leaves only the kernels and what they use.
std::vector<std::byte> bitcodeOf(llvm::Module &module, const std::vector<llvm::Function *> &kernels)
{
    for (llvm::Function &function : module) {
        if (!function.isDeclaration() && !llvm::is_contained(kernels, &function))
            function.deleteBody();
    }
    for (bool hasRemoved = true; std::exchange(hasRemoved, false);) {
        std::vector<llvm::GlobalObject *> objects;
        for (llvm::GlobalObject &object : module.global_objects())
            objects.push_back(&object);
        for (llvm::GlobalObject *object : objects) {
            object->removeDeadConstantUsers();
            if (object->use_empty() && !llvm::is_contained(kernels, object)) {
                object->eraseFromParent();
                hasRemoved = true;
            }
        }
    }
    for (llvm::GlobalVariable &variable : module.globals()) {
        variable.setInitializer(variable.isDeclaration() ? llvm::Constant::getNullValue(variable.getValueType())
                                                         : variable.getInitializer());
        variable.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
    std::string bytes;
    llvm::raw_string_ostream stream(bytes);
    if (llvm::verifyModule(module, &stream))
        fail(Status::Crashed, "Kernelpad has compiled the kernel wrongly: {}", shortened(bytes, 300));
    llvm::WriteBitcodeToFile(module, stream);
    const auto bitcode = std::as_bytes(std::span(bytes));
    return {bitcode.begin(), bitcode.end()};
}

/// With `-g`, the lines stay, so that machine code can be shown beside its source.
void stripDebugInformation(llvm::Module &module, std::string_view options)
{
    isOneOf("-g", options) ? llvm::stripNonLineTableDebugInfo(module) : llvm::StripDebugInfo(module);
}

void checkSharedMemory(const llvm::Function &kernel)
{
    std::uint64_t bytes = 0;
    for (const llvm::GlobalVariable &array : kernel.getParent()->globals()) {
        if (array.getAddressSpace() == spir::Local && array.getName().startswith(kernel.getName().str() + "."))
            bytes += kernel.getParent()->getDataLayout().getTypeAllocSize(array.getValueType());
    }
    if (bytes > mostStaticSharedBytes)
        fail(Status::Refused,
             "the kernel declares {} of shared memory, and CUDA allows {}; more needs an extern __shared__ array",
             formatBytes(double(bytes)), formatBytes(mostStaticSharedBytes));
}

} // namespace

Precompiler::Precompiler(protocol::Analyze program, bool isForSimulator)
    : m_program(std::move(program))
    , m_context(std::make_unique<llvm::LLVMContext>())
{
    m_context->setOpaquePointers(false);
    const std::string source = sourceForClang(m_program);
    ClangInput input{flagsFor(m_program), builtInsFor(m_program), source};
    if (isCuda(m_program.options)) {
        std::swap(input.header, input.prelude);
        input.inspect = [this](clang::ASTContext &tree, clang::CodeGenerator *generator) {
            m_signatures = cudaSignaturesIn(tree, generator, m_program.source);
        };
    } else if (isForSimulator) {
        for (const std::string_view extension : split(simulatedSubGroupExtensions, ' '))
            input.prelude += format("#undef {0}\n#define {0} 1\n", extension);
        input.prelude += "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + simulatorFunctionsFor(m_program);
    }
    input.prelude += macroLinesFor(m_program);
    m_clang = runClang(*m_context, input);
}

Precompiler::~Precompiler() = default;

const Precompiled &Precompiler::compiledFor(CompileTarget target)
{
    if (!m_results.contains(target))
        m_results.emplace(target, isCuda(m_program.options) ? compileCuda(target) : compileOpenCl(target));
    return m_results.at(target);
}

protocol::Analysis Precompiler::layouts() const
{
    protocol::Analysis analysis;
    for (const CudaSignature &signature : m_signatures)
        analysis.kernels[signature.info.name] = signature.layouts;
    return analysis;
}

std::unique_ptr<llvm::Module> Precompiler::copyOfModule(CompileTarget target) const
{
    std::unique_ptr<llvm::Module> module = llvm::CloneModule(*m_clang.module);
    module->setTargetTriple(spirTriple);
    for (llvm::GlobalObject &object : module->global_objects()) {
        object.setComdat(nullptr);
        object.setVisibility(llvm::GlobalValue::DefaultVisibility);
    }
    if (target != CompileTarget::Simulator)
        return module;
    llvm::MDNode *source = llvm::MDNode::get(*m_context, llvm::MDString::get(*m_context, m_program.source));
    module->getOrInsertNamedMetadata(warps::sourceMetadata)->addOperand(source);
    if (isCuda(m_program.options))
        module->getOrInsertNamedMetadata(warps::cudaMetadata);
    return module;
}

Precompiled Precompiler::compileCuda(CompileTarget target) const
{
    // NVRTC may accept what clang does not, and then tells of errors itself.
    Precompiled result{.hasFailed = !m_clang.module && target != CompileTarget::Signatures, .log = m_clang.log};
    for (const CudaSignature &signature : m_signatures)
        result.kernels.push_back(signature.info);
    if (!m_clang.module || target == CompileTarget::Signatures)
        return result;

    const std::unique_ptr<llvm::Module> module = copyOfModule(target);
    std::vector<llvm::Function *> kernels;
    for (std::size_t index = 0; index < m_signatures.size(); ++index) {
        KernelInfo &info = result.kernels[index];
        llvm::Function *original = module->getFunction(m_signatures[index].function);
        if (!info.obstacle.empty())
            continue;
        const Outcome outcome = attempt([&] {
            if (!original || original->isDeclaration())
                fail(Status::Refused, "{}() is declared, but never defined", info.name);
            // One instance can go by two names.
            llvm::ValueToValueMapTy copied;
            llvm::Function &copy = *llvm::CloneFunction(original, copied);
            spir::flatten(copy, m_clang.undefined);
            const std::string_view name = templateNameOf(info.name);
            info.symbol = format("{}_{}_", name.substr(name.rfind(':') + 1), index);
            llvm::Function &kernel = spir::withCudaArguments(copy, m_signatures[index], info.symbol);
            spir::mendPrintf(kernel);
            spir::adoptLocalArrays(kernel);
            checkSharedMemory(kernel);
            spir::inferAddressSpaces(kernel);
            kernels.push_back(&kernel);
        });
        if (!outcome.ok())
            info = {.name = info.name,
                    .obstacle = outcome.message,
                    .obstacleLine = outcome.diagnostics.empty() ? 0U : outcome.diagnostics[0].line};
    }
    if (target == CompileTarget::Processor)
        stripDebugInformation(*module, m_program.options);
    for (llvm::Function *kernel : kernels)
        target == CompileTarget::Processor ? void(spir::finishForProcessor(*kernel, true))
                                           : spir::finishForSimulator(*kernel, true);
    if (!kernels.empty())
        result.module = bitcodeOf(*module, kernels);
    return result;
}

Precompiled Precompiler::compileOpenCl(CompileTarget target) const
{
    if (!m_clang.module)
        return {.hasFailed = true, .log = m_clang.log};
    const std::unique_ptr<llvm::Module> module = copyOfModule(target);
    std::vector<llvm::Function *> kernels;
    for (llvm::Function &function : *module) {
        if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration())
            kernels.push_back(&function);
    }
    // One kernel may call another, so all are flattened before any changes further.
    for (llvm::Function *kernel : kernels)
        spir::flatten(*kernel, {});
    if (target == CompileTarget::Processor)
        stripDebugInformation(*module, m_program.options);
    bool needsModule = target == CompileTarget::Simulator;
    for (llvm::Function *kernel : kernels) {
        spir::addScratchArray(*kernel);
        spir::adoptLocalArrays(*kernel);
        spir::inferAddressSpaces(*kernel);
        if (target == CompileTarget::Simulator)
            spir::finishForSimulator(*kernel, false);
        else
            needsModule = spir::finishForProcessor(*kernel, false) || needsModule;
    }
    return {.hasSafeJumps = true,
            .log = m_clang.log,
            .module = needsModule && !kernels.empty() ? bitcodeOf(*module, kernels) : std::vector<std::byte>()};
}

} // namespace kernelpad
