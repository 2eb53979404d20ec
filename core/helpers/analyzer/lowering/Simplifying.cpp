#include "core/helpers/analyzer/lowering/Simplifying.h"

#include "core/base/Outcome.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Utils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <set>

namespace kernelpad::inference {
namespace {

std::vector<llvm::CallBase *> callsIn(llvm::Function &function)
{
    std::vector<llvm::CallBase *> calls;
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
        auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        if (call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration())
            calls.push_back(call);
    }
    return calls;
}

/// Callees come first, so that each is simplified once. A recursive call stays a call.
void flatten(llvm::Function &function, std::set<const llvm::Function *> &begun,
             llvm::legacy::FunctionPassManager &passes)
{
    constexpr std::size_t mostInstructions = 200'000;
    if (!begun.insert(&function).second)
        return;
    std::size_t size = function.getInstructionCount();
    for (llvm::CallBase *call : callsIn(function)) {
        llvm::Function &callee = *call->getCalledFunction();
        flatten(callee, begun, passes);
        size += callee.getInstructionCount();
        if (size > mostInstructions)
            fail(Status::Refused, "the kernel has more than {} operations", formatCount(mostInstructions));
        if (llvm::InlineFunctionInfo info; callsIn(callee).empty())
            llvm::InlineFunction(*call, info, nullptr, false);
    }
    // LLVM's own pass for branches would also join tests, and lose their places in the source.
    int passesLeft = 4;
    do
        passes.run(function);
    while (llvm::removeUnreachableBlocks(function) && --passesLeft > 0);
    for (llvm::BasicBlock &block : llvm::make_early_inc_range(function))
        llvm::MergeBlockIntoPredecessor(&block);
}

} // namespace

void simplify(llvm::Function &kernel)
{
    llvm::legacy::FunctionPassManager passes(kernel.getParent());
    passes.add(llvm::createSROAPass());
    passes.add(llvm::createEarlyCSEPass());
    passes.add(llvm::createLowerSwitchPass());
    passes.add(llvm::createLoopSimplifyPass());
    passes.doInitialization();
    std::set<const llvm::Function *> begun;
    flatten(kernel, begun, passes);
    passes.doFinalization();
}

} // namespace kernelpad::inference
