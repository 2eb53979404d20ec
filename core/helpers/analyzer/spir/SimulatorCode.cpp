#include "core/helpers/analyzer/spir/SimulatorCode.h"

#include "core/base/Text.h"
#include "core/helpers/analyzer/spir/AddressSpaces.h"
#include "core/helpers/analyzer/spir/Halves.h"
#include "core/model/Trace.h"
#include "core/model/WarpFunctions.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace kernelpad::spir {
namespace {

/// Each variable costs the simulator an allocation for every work-item.
void promoteTemporaries(llvm::Function &kernel)
{
    std::vector<llvm::AllocaInst *> temporaries;
    for (llvm::Instruction &instruction : kernel.getEntryBlock()) {
        auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        if (variable && llvm::FindDbgDeclareUses(variable).empty() && llvm::isAllocaPromotable(variable))
            temporaries.push_back(variable);
    }
    llvm::DominatorTree dominators(kernel);
    llvm::PromoteMemToReg(temporaries, dominators);
}

/// To assign to components, clang loads the whole vector and stores it again. That would count as a write of them all.
void storeOnlyComponents(llvm::StoreInst &store)
{
    auto *whole = llvm::dyn_cast<llvm::Instruction>(store.getValueOperand());
    auto *old = llvm::isa_and_nonnull<llvm::InsertElementInst, llvm::ShuffleVectorInst>(whole)
                    ? llvm::dyn_cast<llvm::LoadInst>(whole->getOperand(0))
                    : nullptr;
    if (!old || old->getPointerOperand() != store.getPointerOperand() || !old->hasOneUse() || !whole->hasOneUse()
        || old->getType() != whole->getType())
        return;
    llvm::IRBuilder<> builder(&store);
    const auto put = [&](llvm::Value *value, llvm::Value *lane) {
        builder.CreateStore(value,
                            builder.CreateGEP(old->getType(), old->getPointerOperand(), {builder.getInt32(0), lane}));
    };
    if (auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(whole)) {
        const int lanes = static_cast<int>(shuffle->getShuffleMask().size());
        if (llvm::isa<llvm::UndefValue>(shuffle->getOperand(1)))
            return;
        for (int lane = 0; lane < lanes; ++lane) {
            if (const int from = shuffle->getMaskValue(lane); from >= lanes)
                put(builder.CreateExtractElement(shuffle->getOperand(1), from - lanes), builder.getInt32(lane));
        }
    } else {
        put(whole->getOperand(1), whole->getOperand(2));
    }
    for (llvm::Instruction *unused : std::initializer_list<llvm::Instruction *>{&store, whole, old})
        unused->eraseFromParent();
}

/// By now each such call has a pointer into one address space.
void answerQuestionsOfSpace(llvm::Function &kernel)
{
    for (const auto &[call, name] : builtInCallsIn(kernel)) {
        if (!name.starts_with("__to_") && name != "get_fence")
            continue;
        llvm::Value *pointer = call->getArgOperand(0);
        const unsigned space = pointer->getType()->getPointerAddressSpace();
        if (name == "get_fence")
            replace(call, llvm::ConstantInt::get(call->getType(), space == Local ? 1 : space == Global ? 2 : 0));
        else
            replace(call,
                    pointer->getType() == call->getType() ? pointer : llvm::Constant::getNullValue(call->getType()));
    }
}

/// Oclgrind's own barrier knows nothing of lanes that wait for each other, and counts a thread that has ended as a
/// fault.
void leaveWaitingToPlugin(llvm::Function &kernel)
{
    llvm::IRBuilder<> builder(&kernel.getEntryBlock().front());
    callBuiltIn(builder, warps::enter, builder.getVoidTy());
    for (llvm::Instruction *instruction : instructionsOf(kernel)) {
        builder.SetInsertPoint(instruction);
        if (llvm::isa<llvm::ReturnInst>(instruction)) {
            callBuiltIn(builder, warps::leave, builder.getVoidTy());
        } else if (isOneOf(builtInNameOf(*instruction), "barrier work_group_barrier")) {
            llvm::Value *fences = instruction->getOperand(0);
            instruction->setOperand(0, builder.CreateOr(fences, warps::parkedBarrier));
            callBuiltIn(builder, warps::park, builder.getVoidTy())->moveAfter(instruction);
        }
    }
}

} // namespace

void addScratchArray(llvm::Function &kernel)
{
    llvm::GlobalVariable *scratch = nullptr;
    for (const auto &[call, name] : builtInCallsIn(kernel)) {
        if (name != "kernelpad_scratch")
            continue;
        llvm::IRBuilder<> builder(call);
        llvm::Type *words = llvm::ArrayType::get(builder.getInt64Ty(), tracedGroupSize / warps::laneCount);
        if (!scratch)
            scratch = new llvm::GlobalVariable(*kernel.getParent(), words, false, llvm::GlobalValue::InternalLinkage,
                                               llvm::UndefValue::get(words), "scratch", nullptr,
                                               llvm::GlobalValue::NotThreadLocal, Local);
        replace(call, builder.Insert(new llvm::BitCastInst(scratch, call->getType())));
    }
}

void finishForSimulator(llvm::Function &kernel, bool isCuda)
{
    promoteTemporaries(kernel);
    tagGenericPointers(kernel);
    answerQuestionsOfSpace(kernel);
    for (llvm::Instruction *instruction : instructionsOf(kernel)) {
        if (auto *store = llvm::dyn_cast<llvm::StoreInst>(instruction))
            storeOnlyComponents(*store);
    }
    computeHalvesAsFloats(kernel);
    if (llvm::any_of(builtInCallsIn(kernel), [&](const auto &call) {
            return call.second == warps::meet || (isCuda && isBarrier(call.second));
        }))
        leaveWaitingToPlugin(kernel);
}

} // namespace kernelpad::spir
