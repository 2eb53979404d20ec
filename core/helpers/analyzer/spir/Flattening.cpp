#include "core/helpers/analyzer/spir/Flattening.h"

#include "core/base/Outcome.h"
#include "core/helpers/analyzer/clang/Frontend.h"
#include "core/languages/cuda/UnknownNames.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <regex>

namespace kernelpad::spir {
namespace {

constexpr std::size_t mostInlinedInstructions = 1'000'000;

std::string readableNameOf(const llvm::Function &function)
{
    const std::string name = llvm::demangle(function.getName().str());
    return name.substr(0, name.find('('));
}

class Inliner
{
public:
    void inlineInto(llvm::Function &function)
    {
        if (m_finished.contains(&function))
            return;
        // What the headers define is placed on the line of its caller.
        if (const llvm::DISubprogram *header = function.getSubprogram();
            header && !std::string_view(clangSourceName).ends_with(std::string_view(header->getFilename())))
            llvm::stripDebugInfo(function);
        m_open.insert(&function);
        while (inlineCallsIn(function)) {
        }
        m_open.erase(&function);
        m_finished.insert(&function);
        if (!function.getSubprogram())
            promoteVariables(function);
    }

private:
    bool inlineCallsIn(llvm::Function &function)
    {
        bool hasInlined = false;
        std::size_t size = function.getInstructionCount();
        for (llvm::Instruction *instruction : instructionsOf(function)) {
            auto *call = llvm::dyn_cast<llvm::CallInst>(instruction);
            llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
            if (!callee || callee->isDeclaration())
                continue;
            if (m_open.contains(callee))
                refuseAt(*call, explainNeedOfGpu(i18n("recursion, as in {}(),", readableNameOf(*callee))));
            inlineInto(*callee);
            if (callee->getSubprogram() && !function.getSubprogram())
                continue; // A lambda that a header calls keeps its lines once it is inlined into the source.
            size += callee->getInstructionCount();
            if (size > mostInlinedInstructions)
                refuseAt(*call, i18n("the kernel has more than {} operations", formatCount(mostInlinedInstructions)));
            for (llvm::Argument &parameter : callee->args()) {
                if (callee->getCallingConv() != llvm::CallingConv::SPIR_KERNEL)
                    parameter.removeAttr(llvm::Attribute::NoAlias);
            }
            llvm::InlineFunctionInfo info;
            if (!llvm::InlineFunction(*call, info, nullptr, false).isSuccess())
                refuseAt(*call, explainNeedOfGpu(format("{}()", readableNameOf(*callee))));
            hasInlined = true;
        }
        return hasInlined;
    }

    std::set<const llvm::Function *> m_open;
    std::set<const llvm::Function *> m_finished;
};

/// Turns the constant expressions among the operands into instructions.
void unfoldConstants(llvm::Instruction &instruction)
{
    for (llvm::Use &operand : instruction.operands()) {
        auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(operand.get());
        if (!expression)
            continue;
        const auto *merge = llvm::dyn_cast<llvm::PHINode>(&instruction);
        llvm::Instruction *unfolded =
            expression->getAsInstruction(merge ? merge->getIncomingBlock(operand)->getTerminator() : &instruction);
        unfolded->setDebugLoc(instruction.getDebugLoc());
        operand.set(unfolded);
        unfoldConstants(*unfolded);
    }
}

void checkCall(llvm::CallInst &call, const std::set<std::string> &undefined)
{
    static const std::map<std::string, const char *> refused{
        {"kernelpad_refuse_tensor_cores", translatable("tensor cores")},
        {"kernelpad_refuse_textures", translatable("textures")},
        {"kernelpad_refuse_grid_sync", translatable("a sync() of the whole grid")},
        {"kernelpad_refuse_allocation", translatable("malloc() in a kernel")},
        {"kernelpad_refuse_freeing", translatable("free() in a kernel")},
        {"kernelpad_refuse_clock", translatable("clock()")}};
    const auto *assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
    if (assembly && trimmed(assembly->getAsmString()).empty() && call.use_empty()) {
        call.eraseFromParent();
        return;
    }
    const llvm::Function *callee = call.getCalledFunction();
    if (!callee)
        refuseAt(call, explainNeedOfGpu(assembly ? i18n("inline PTX")
                                                 : i18n("a call through a pointer or a virtual function")));
    const std::string symbol = callee->getName().str();
    if (refused.contains(symbol))
        refuseAt(call, explainNeedOfGpu(i18n(refused.at(symbol))));
    if (symbol.starts_with("_Znw") || symbol.starts_with("_Zna"))
        refuseAt(call, explainNeedOfGpu(i18n("'new' in a kernel")));
    if (undefined.contains(symbol))
        refuseAt(call, i18n("{}() is declared, but never defined", readableNameOf(*callee)));
    if (llvm::isa<llvm::DbgValueInst, llvm::NoAliasScopeDeclInst, llvm::AssumeInst>(call))
        call.eraseFromParent();
}

/// The index into an array of no length would count as outside it.
void dropEmptyDimension(llvm::GetElementPtrInst &step)
{
    auto *array = llvm::dyn_cast<llvm::ArrayType>(step.getSourceElementType());
    if (!array || array->getNumElements() != 0 || step.getNumIndices() < 2)
        return;
    llvm::IRBuilder<> builder(&step);
    // CreateBitCast() would make a constant of it, in which the array could no longer be replaced.
    llvm::Value *first = builder.Insert(
        new llvm::BitCastInst(step.getPointerOperand(), array->getElementType()->getPointerTo(step.getAddressSpace())));
    const std::vector<llvm::Value *> indexes(step.idx_begin() + 1, step.idx_end());
    replace(&step, builder.Insert(llvm::GetElementPtrInst::CreateInBounds(array->getElementType(), first, indexes)));
}

} // namespace

void flatten(llvm::Function &kernel, const std::set<std::string> &undefined)
{
    Inliner().inlineInto(kernel);
    for (llvm::Instruction *instruction : instructionsOf(kernel)) {
        if (auto *call = llvm::dyn_cast<llvm::CallInst>(instruction))
            checkCall(*call, undefined);
    }
    for (llvm::Instruction *instruction : instructionsOf(kernel))
        unfoldConstants(*instruction);
    for (llvm::Instruction *instruction : instructionsOf(kernel)) {
        if (auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(instruction))
            dropEmptyDimension(*step);
    }
    removeDeadInstructions(kernel);
}

void adoptLocalArrays(llvm::Function &kernel)
{
    llvm::Module &module = *kernel.getParent();
    std::map<llvm::GlobalVariable *, llvm::GlobalVariable *> copies;
    for (llvm::Instruction &instruction : llvm::instructions(kernel)) {
        for (llvm::Use &operand : instruction.operands()) {
            auto *array = llvm::dyn_cast<llvm::GlobalVariable>(operand.get());
            if (!array || array->getAddressSpace() != Local)
                continue;
            llvm::GlobalVariable *&copy = copies[array];
            if (!copy) {
                const std::string name = array->getName().str();
                copy =
                    new llvm::GlobalVariable(module, array->getValueType(), false, llvm::GlobalValue::InternalLinkage,
                                             llvm::UndefValue::get(array->getValueType()),
                                             format("{}.{}", kernel.getName().str(), name.substr(name.find('.') + 1)),
                                             nullptr, llvm::GlobalValue::NotThreadLocal, Local);
                copy->setAlignment(std::max(array->getAlign().valueOrOne(), llvm::Align(16)));
                copy->copyMetadata(array, 0);
            }
            operand.set(copy);
        }
    }
}

void mendPrintf(llvm::Function &kernel)
{
    static const std::regex wide(R"((%[-+ #0-9.]*)(ll|z|j|t)([diouxX]))");
    static const std::regex real(R"((%[-+ #0-9.]*)l([aefgAEFG]))");
    for (const auto &[call, name] : builtInCallsIn(kernel)) {
        if (name != "printf" || call->getArgOperand(0)->getType()->getPointerAddressSpace() == Constant)
            continue;
        llvm::IRBuilder<> builder(call);
        std::vector<llvm::Value *> arguments(call->arg_begin(), call->arg_end());
        for (llvm::Value *&argument : arguments) {
            const bool isFormat = &argument == arguments.data();
            llvm::StringRef text;
            if (!argument->getType()->isPointerTy() || !llvm::getConstantStringInfo(argument, text)) {
                if (isFormat)
                    refuseAt(*call, explainNeedOfGpu(i18n("a format for printf that is no literal")));
                continue;
            }
            const std::string mended =
                isFormat ? std::regex_replace(std::regex_replace(text.str(), wide, "$1l$3"), real, "$1$2") : text.str();
            argument = builder.CreateGlobalStringPtr(mended, ".str", Constant);
        }
        // The declaration for CUDA takes a generic pointer.
        llvm::Module &module = *kernel.getParent();
        auto *type = llvm::FunctionType::get(call->getType(), {arguments[0]->getType()}, true);
        if (llvm::Function *old = module.getFunction("printf"); old && old->getFunctionType() != type)
            old->setName("_Z6printf.generic");
        llvm::FunctionCallee callee = module.getOrInsertFunction("printf", type);
        llvm::cast<llvm::Function>(callee.getCallee())->setCallingConv(llvm::CallingConv::SPIR_FUNC);
        llvm::CallInst *mended = builder.CreateCall(callee, arguments);
        mended->setCallingConv(llvm::CallingConv::SPIR_FUNC);
        replace(call, mended);
    }
}

} // namespace kernelpad::spir
