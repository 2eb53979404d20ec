#include "core/helpers/analyzer/spir/ProcessorCode.h"

#include "core/base/Text.h"
#include "core/helpers/analyzer/spir/AddressSpaces.h"
#include "core/helpers/analyzer/spir/BarrierRisks.h"
#include "core/helpers/analyzer/spir/BlockScheduler.h"
#include "core/helpers/analyzer/spir/Flattening.h"
#include "core/model/Precompiled.h"
#include "core/model/WarpFunctions.h"

namespace kernelpad::spir {
namespace {

/// LLVM's own atomics work in every address space, and on real numbers. Null if there is none for the call.
llvm::Value *nativeAtomic(llvm::IRBuilder<> &builder, llvm::CallInst &call, std::string_view operation)
{
    using Update = llvm::AtomicRMWInst;
    const bool isSigned = contains("il", call.getCalledFunction()->getName().take_back());
    const std::map<std::string_view, Update::BinOp> updates{
        {"add", call.getType()->isIntegerTy() ? Update::Add : Update::FAdd},
        {"sub", Update::Sub},
        {"xchg", Update::Xchg},
        {"and", Update::And},
        {"or", Update::Or},
        {"xor", Update::Xor},
        {"min", isSigned ? Update::Min : Update::UMin},
        {"max", isSigned ? Update::Max : Update::UMax}};
    constexpr auto order = llvm::AtomicOrdering::SequentiallyConsistent;
    if (operation == "cmpxchg")
        return builder.CreateExtractValue(builder.CreateAtomicCmpXchg(call.getArgOperand(0), call.getArgOperand(1),
                                                                      call.getArgOperand(2), llvm::None, order, order),
                                          0);
    return updates.contains(operation) ? builder.CreateAtomicRMW(updates.at(operation), call.getArgOperand(0),
                                                                 call.getArgOperand(1), llvm::None, order)
                                       : nullptr;
}

void replaceCudaFunctions(llvm::Function &kernel)
{
    for (const auto &[call, name] : builtInCallsIn(kernel)) {
        llvm::IRBuilder<> builder(call);
        if (name.starts_with("atomic_")) {
            if (llvm::Value *native = nativeAtomic(builder, *call, std::string_view(name).substr(name.find('_') + 1)))
                replace(call, native);
        } else if (name == warps::order) {
            builder.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
            call->eraseFromParent();
        } else if (name == warps::failure) {
            builder.CreateStore(
                builder.getInt8(0),
                builder.CreateIntToPtr(builder.getInt64(assertionAddress), builder.getInt8PtrTy(Global)), true);
            call->eraseFromParent();
        }
    }
}

} // namespace

bool finishForProcessor(llvm::Function &kernel, bool isCuda)
{
    // The driver gets an OpenCL kernel's text, which still has the jumps that simplifying would remove.
    promoteVariables(kernel, Simplify::No);
    const bool isTextAtRisk = !isCuda && findBarrierRisks(kernel).hasPartingWays;
    promoteVariables(kernel);
    inferAddressSpaces(kernel);
    promoteVariables(kernel);
    const bool hasWarps =
        llvm::any_of(builtInCallsIn(kernel), [](const auto &call) { return call.second == warps::meet; });
    const BarrierRisks risks = findBarrierRisks(kernel);
    if (isCuda)
        replaceCudaFunctions(kernel);
    if (hasWarps || isTextAtRisk || risks.hasPartingWays || (isCuda && risks.hasDivergentBarrier)) {
        scheduleThreadsInTurn(kernel);
        flatten(kernel, {});
        return true;
    }
    for (llvm::BasicBlock *join : risks.joins)
        llvm::IRBuilder<>(join->getFirstNonPHI())
            .CreateIntrinsic(llvm::Intrinsic::sideeffect, {}, {})
            ->addFnAttr(llvm::Attribute::NoMerge);
    return false;
}

} // namespace kernelpad::spir
