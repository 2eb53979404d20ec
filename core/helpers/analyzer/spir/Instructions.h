#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

// What the steps in this folder share. They turn clang's module into SPIR 1.2, which PoCL and the simulator take.
namespace kernelpad::spir {

enum Space : unsigned { Private, Global, Constant, Local, Generic };

/// A copy of the list, so that instructions can be added and removed while it is walked.
std::vector<llvm::Instruction *> instructionsOf(llvm::Function &function);
/// The calls of functions that have no body, each with its name without the mangling: "sqrt" for "_Z4sqrtf".
std::vector<std::pair<llvm::CallInst *, std::string>> builtInCallsIn(llvm::Function &function);
std::string builtInNameOf(const llvm::Instruction &instruction);
bool isBarrier(std::string_view builtIn);

/// Calls a function that has no body, and declares it if that is needed.
llvm::CallInst *callBuiltIn(llvm::IRBuilder<> &builder, const std::string &symbol, llvm::Type *result,
                            llvm::ArrayRef<llvm::Value *> arguments = {});
/// `replacement` may be null for an instruction that has no uses.
void replace(llvm::Instruction *instruction, llvm::Value *replacement);
void removeDeadInstructions(llvm::Function &function);
enum class Simplify { No, Yes };
/// Turns variables into values wherever that is possible.
void promoteVariables(llvm::Function &function, Simplify simplify = Simplify::Yes);

/// Throws a refusal whose diagnostic has the instruction's line.
[[noreturn]] void refuseAt(const llvm::Instruction &instruction, const std::string &message);

} // namespace kernelpad::spir
