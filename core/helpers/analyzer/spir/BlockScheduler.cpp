#include "core/helpers/analyzer/spir/BlockScheduler.h"

#include "core/base/Outcome.h"
#include "core/helpers/analyzer/clang/Frontend.h"
#include "core/helpers/analyzer/headers/Headers.h"
#include "core/model/WarpFunctions.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace kernelpad::spir {
namespace {

void linkScheduler(llvm::Module &module)
{
    if (module.getFunction("kernelpad_next"))
        return;
    ClangOutput scheduler = runClang(
        module.getContext(), {{"-triple", "spir64-unknown-unknown", "-x", "cl", "-cl-std=CL1.2", "-no-opaque-pointers"},
                              "",
                              headers::scheduler()});
    if (!scheduler.module || llvm::Linker::linkModules(module, std::move(scheduler.module)))
        fail(Status::Crashed, "the scheduler of threads does not compile: {}", scheduler.log);
}

class Scheduling
{
public:
    explicit Scheduling(llvm::Function &kernel)
        : m_kernel(kernel)
        , m_builder(kernel.getContext())
    {}

    void run()
    {
        copyStructArguments();
        const std::vector<llvm::Instruction *> body = instructionsOf(m_kernel);
        addDispatcher();
        for (llvm::Instruction *instruction : body)
            adapt(*instruction);
        keepValuesAcrossWaits();
        moveVariablesToFrames();
    }

private:
    llvm::Value *callScheduler(const std::string &name, std::vector<llvm::Value *> arguments)
    {
        arguments.insert(arguments.begin(), m_block);
        llvm::Function *function = m_kernel.getParent()->getFunction(name);
        llvm::CallInst *call = m_builder.CreateCall(function, arguments);
        call->setCallingConv(function->getCallingConv());
        return call;
    }

    llvm::Value *query(const std::string &symbol, unsigned dimension)
    {
        return callBuiltIn(m_builder, symbol, m_builder.getInt64Ty(), {m_builder.getInt32(dimension)});
    }

    llvm::BasicBlock *newBlock(llvm::BasicBlock *before)
    {
        return llvm::BasicBlock::Create(m_kernel.getContext(), "", &m_kernel, before);
    }

    /// PoCL may give each work-item a copy of a variable, so a large one would overflow the stack. Of a variable with
    /// a count it copies only one element, and the copies together are then the array that the first work-item needs.
    llvm::AllocaInst *allocateForEachThread(llvm::Type *element) { return m_builder.CreateAlloca(element, m_count); }

    /// Each thread may change its own.
    void copyStructArguments()
    {
        for (llvm::Argument &argument : m_kernel.args()) {
            if (!argument.hasByValAttr())
                continue;
            m_builder.SetInsertPoint(&m_kernel.getEntryBlock().front());
            llvm::AllocaInst *copy = m_builder.CreateAlloca(argument.getParamByValType());
            copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
            argument.replaceAllUsesWith(copy);
            m_builder.CreateMemCpy(copy, llvm::None, &argument, llvm::None,
                                   m_kernel.getParent()->getDataLayout().getTypeAllocSize(copy->getAllocatedType()));
        }
    }

    void addDispatcher()
    {
        llvm::BasicBlock *start = &m_kernel.getEntryBlock();
        llvm::BasicBlock *entry = newBlock(start);
        llvm::BasicBlock *setUp = newBlock(start);
        m_dispatch = newBlock(start);
        llvm::BasicBlock *resume = newBlock(start);
        llvm::BasicBlock *end = newBlock(nullptr);

        m_builder.SetInsertPoint(entry);
        llvm::Value *anyId = m_builder.getInt64(0);
        for (unsigned dimension = 0; dimension < 3; ++dimension)
            anyId = m_builder.CreateOr(anyId, query("_Z12get_local_idj", dimension));
        m_builder.CreateCondBr(m_builder.CreateIsNull(anyId), setUp, end);

        m_builder.SetInsertPoint(setUp);
        std::array<llvm::Value *, 3> sizes{};
        m_count = m_builder.getInt32(1);
        for (unsigned dimension = 0; dimension < 3; ++dimension) {
            sizes.at(dimension) =
                m_builder.CreateTrunc(query("_Z14get_local_sizej", dimension), m_builder.getInt32Ty());
            m_count = m_builder.CreateMul(m_count, sizes.at(dimension));
        }
        const auto typeOfArgument = [this](unsigned index) {
            llvm::Type *pointer = m_kernel.getParent()->getFunction("kernelpad_begin")->getArg(index)->getType();
            return pointer->getNonOpaquePointerElementType();
        };
        m_block = m_builder.CreateAlloca(typeOfArgument(0));
        m_room = allocateForEachThread(typeOfArgument(1));
        callScheduler("kernelpad_begin", {m_room, m_count});
        m_builder.CreateBr(m_dispatch);

        m_builder.SetInsertPoint(m_dispatch);
        m_thread = callScheduler("kernelpad_next", {});
        m_builder.CreateCondBr(m_builder.CreateICmpEQ(m_thread, m_builder.getInt32(~0U)), end, resume);

        m_builder.SetInsertPoint(resume);
        llvm::Value *rest = m_thread;
        for (unsigned dimension = 0; dimension < 3; ++dimension) {
            m_ids.at(dimension) =
                m_builder.CreateZExt(m_builder.CreateURem(rest, sizes.at(dimension)), m_builder.getInt64Ty());
            rest = m_builder.CreateUDiv(rest, sizes.at(dimension));
        }
        m_resumes = m_builder.CreateSwitch(callScheduler("kernelpad_resume_at", {m_thread}), start);

        m_builder.SetInsertPoint(end);
        m_builder.CreateRetVoid();
    }

    llvm::Value *localId(llvm::Value *dimension)
    {
        llvm::Value *id = m_builder.getInt64(0);
        for (unsigned each = 0; each < 3; ++each)
            id =
                m_builder.CreateSelect(m_builder.CreateICmpEQ(dimension, m_builder.getInt32(each)), m_ids.at(each), id);
        return id;
    }

    void adapt(llvm::Instruction &instruction)
    {
        const std::string name = builtInNameOf(instruction);
        m_builder.SetInsertPoint(&instruction);
        if (llvm::isa<llvm::ReturnInst>(instruction)) {
            m_builder.CreateBr(m_dispatch);
            instruction.eraseFromParent();
        } else if (isBarrier(name) || name == warps::meet) {
            suspendAt(instruction, name == warps::meet);
        } else if (name == "get_local_id") {
            replace(&instruction, localId(instruction.getOperand(0)));
        } else if (name == "get_global_id") {
            replace(&instruction,
                    m_builder.CreateAdd(m_builder.Insert(instruction.clone()), localId(instruction.getOperand(0))));
        } else if (name == warps::offerOf) {
            replace(&instruction, callScheduler(name + "_in", {m_thread, instruction.getOperand(0)}));
        } else if (name == warps::members || name == warps::ballot) {
            replace(&instruction, callScheduler(name + "_in", {m_thread}));
        } else if (name.starts_with("async_work_group")) { // The driver has the first work-item make the whole copy.
            instruction.setOperand(2, m_builder.CreateSelect(m_builder.CreateIsNull(m_thread),
                                                             instruction.getOperand(2), m_builder.getInt64(0)));
        }
    }

    void suspendAt(llvm::Instruction &wait, bool isMeeting)
    {
        llvm::ConstantInt *number = m_builder.getInt32(m_resumes->getNumCases() + 1);
        llvm::BasicBlock *before = wait.getParent();
        m_resumes->addCase(number, before->splitBasicBlock(&wait));
        m_builder.SetInsertPoint(before->getTerminator());
        if (isMeeting)
            callScheduler("kernelpad_wait_at_meeting", {m_thread, number, wait.getOperand(0), wait.getOperand(1)});
        else
            callScheduler("kernelpad_wait_at_barrier", {m_thread, number});
        before->getTerminator()->setSuccessor(0, m_dispatch);
        wait.eraseFromParent();
    }

    /// A value that is used behind a wait no longer dominates that use.
    void keepValuesAcrossWaits()
    {
        const llvm::DominatorTree dominators(m_kernel);
        std::vector<llvm::Instruction *> kept;
        for (llvm::Instruction &value : llvm::instructions(m_kernel)) {
            const auto isCutOff = [&](const llvm::Use &use) { return !dominators.dominates(&value, use); };
            if (!llvm::isa<llvm::AllocaInst>(value) && llvm::any_of(value.uses(), isCutOff))
                kept.push_back(&value);
        }
        for (llvm::Instruction *value : kept)
            llvm::DemoteRegToStack(*value);
    }

    /// Each thread has a frame with all of its variables.
    void moveVariablesToFrames()
    {
        const llvm::DataLayout &layout = m_kernel.getParent()->getDataLayout();
        std::vector<std::pair<llvm::AllocaInst *, std::uint64_t>> places;
        std::uint64_t bytes = 1;
        llvm::Align alignment;
        for (llvm::Instruction &instruction : llvm::instructions(m_kernel)) {
            auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
            if (!variable || variable == m_block || variable == m_room)
                continue;
            alignment = std::max(alignment, variable->getAlign());
            bytes = places.emplace_back(variable, llvm::alignTo(bytes, variable->getAlign())).second
                    + layout.getTypeAllocSize(variable->getAllocatedType());
        }
        llvm::Type *frame = llvm::ArrayType::get(m_builder.getInt8Ty(), llvm::alignTo(bytes, alignment));
        m_builder.SetInsertPoint(m_block);
        llvm::AllocaInst *frames = allocateForEachThread(frame);
        frames->setAlignment(alignment);
        m_builder.SetInsertPoint(m_resumes);
        for (const auto &[variable, offset] : places) {
            llvm::Value *address = m_builder.CreateInBoundsGEP(frame, frames, {m_thread, m_builder.getInt64(offset)});
            replace(variable, m_builder.CreateBitCast(address, variable->getType()));
        }
    }

    llvm::Function &m_kernel;
    llvm::IRBuilder<> m_builder;
    llvm::AllocaInst *m_block = nullptr; ///< The scheduler's state.
    llvm::AllocaInst *m_room = nullptr;
    llvm::Value *m_count = nullptr;
    llvm::BasicBlock *m_dispatch = nullptr;
    llvm::Value *m_thread = nullptr;
    std::array<llvm::Value *, 3> m_ids{};
    llvm::SwitchInst *m_resumes = nullptr;
};

} // namespace

void scheduleThreadsInTurn(llvm::Function &kernel)
{
    linkScheduler(*kernel.getParent());
    Scheduling(kernel).run();
}

} // namespace kernelpad::spir
