#include "core/helpers/analyzer/spir/Instructions.h"

#include "core/base/Outcome.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Utils/Local.h>

#include <ranges>

namespace kernelpad::spir {

std::vector<llvm::Instruction *> instructionsOf(llvm::Function &function)
{
    std::vector<llvm::Instruction *> all;
    for (llvm::Instruction &instruction : llvm::instructions(function))
        all.push_back(&instruction);
    return all;
}

std::string builtInNameOf(const llvm::Instruction &instruction)
{
    const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
    llvm::StringRef name = callee && callee->isDeclaration() ? callee->getName() : "";
    std::size_t length = 0;
    return (name.consume_front("_Z") && !name.consumeInteger(10, length) ? name.take_front(length) : name).str();
}

std::vector<std::pair<llvm::CallInst *, std::string>> builtInCallsIn(llvm::Function &function)
{
    std::vector<std::pair<llvm::CallInst *, std::string>> calls;
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
        if (std::string name = builtInNameOf(instruction); !name.empty())
            calls.emplace_back(llvm::cast<llvm::CallInst>(&instruction), std::move(name));
    }
    return calls;
}

bool isBarrier(std::string_view builtIn)
{
    return isOneOf(builtIn, "barrier work_group_barrier wait_group_events");
}

llvm::CallInst *callBuiltIn(llvm::IRBuilder<> &builder, const std::string &symbol, llvm::Type *result,
                            llvm::ArrayRef<llvm::Value *> arguments)
{
    std::vector<llvm::Type *> types;
    for (const llvm::Value *argument : arguments)
        types.push_back(argument->getType());
    llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        symbol, llvm::FunctionType::get(result, types, false));
    if (auto *function = llvm::dyn_cast<llvm::Function>(callee.getCallee()))
        function->setCallingConv(llvm::CallingConv::SPIR_FUNC);
    llvm::CallInst *call = builder.CreateCall(callee, arguments);
    call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
    return call;
}

void replace(llvm::Instruction *instruction, llvm::Value *replacement)
{
    if (replacement)
        instruction->replaceAllUsesWith(replacement);
    instruction->eraseFromParent();
}

void removeDeadInstructions(llvm::Function &function)
{
    const std::vector<llvm::Instruction *> all = instructionsOf(function);
    for (llvm::Instruction *instruction : all | std::views::reverse) {
        // A read whose value goes unused can still be out of bounds.
        if (!llvm::isa<llvm::LoadInst, llvm::AllocaInst>(instruction) && llvm::isInstructionTriviallyDead(instruction))
            instruction->eraseFromParent();
    }
}

void promoteVariables(llvm::Function &function, Simplify simplify)
{
    llvm::legacy::FunctionPassManager passes(function.getParent());
    passes.add(llvm::createSROAPass());
    if (simplify == Simplify::Yes)
        passes.add(llvm::createInstSimplifyLegacyPass());
    passes.doInitialization();
    passes.run(function);
    passes.doFinalization();
    if (simplify == Simplify::Yes)
        llvm::removeUnreachableBlocks(function);
}

void refuseAt(const llvm::Instruction &instruction, const std::string &message)
{
    const llvm::DebugLoc &place = instruction.getDebugLoc();
    throw Error({Status::Refused, message, {{.line = place ? static_cast<int>(place.getLine()) : 0}}});
}

} // namespace kernelpad::spir
