#include "core/helpers/analyzer/spir/BarrierRisks.h"

#include "core/base/Text.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/DivergenceAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/SyncDependenceAnalysis.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Transforms/Utils.h>
#include <llvm/Transforms/Utils/UnifyFunctionExitNodes.h>

#include <set>

namespace kernelpad::spir {
namespace {

bool differsAmongWorkItems(const llvm::Instruction &instruction)
{
    if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
        return load->isVolatile() || load->getPointerAddressSpace() == Private
               || load->getPointerAddressSpace() == Generic;
    const std::string name = builtInNameOf(instruction);
    return llvm::isa<llvm::AllocaInst>(instruction) || name.starts_with("atom") || name.starts_with("kernelpad_")
           || isOneOf(name, "get_local_id get_global_id get_local_linear_id get_global_linear_id");
}

class RiskFinder
{
public:
    RiskFinder(llvm::Function &kernel, std::set<const llvm::BasicBlock *> barriers)
        : m_kernel(kernel)
        , m_barriers(std::move(barriers))
        , m_dominators(kernel)
        , m_postDominators(kernel)
        , m_loops(m_dominators)
    {}

    BarrierRisks run()
    {
        llvm::ReversePostOrderTraversal<const llvm::Function *> order(&m_kernel);
        if (llvm::containsIrreducibleCFG<const llvm::BasicBlock *>(order, m_loops))
            return {true, true};
        llvm::SyncDependenceAnalysis joins(m_dominators, m_postDominators, m_loops);
        llvm::DivergenceAnalysisImpl divergence(m_kernel, nullptr, m_dominators, m_loops, joins, false);
        for (const llvm::Instruction &instruction : llvm::instructions(m_kernel)) {
            if (differsAmongWorkItems(instruction))
                divergence.markDivergent(instruction);
        }
        divergence.compute();

        std::set<const llvm::BasicBlock *> waits = m_barriers;
        for (const llvm::Loop *loop : m_loops.getLoopsInPreorder()) {
            const llvm::BasicBlock *exit = loop->getExitingBlock();
            const bool hasBarrier =
                llvm::any_of(loop->blocks(), [this](auto *block) { return m_barriers.contains(block); });
            if (hasBarrier || (loop->isInnermost() && exit && !divergence.isDivergent(*exit->getTerminator())))
                waits.insert(loop->getHeader());
        }
        for (llvm::BasicBlock &block : m_kernel) {
            if (block.getTerminator()->getNumSuccessors() > 1 && divergence.isDivergent(*block.getTerminator()))
                examineFork(block, waits);
        }
        return std::move(m_risks);
    }

private:
    void examineFork(llvm::BasicBlock &fork, const std::set<const llvm::BasicBlock *> &waits)
    {
        llvm::BasicBlock *join = m_postDominators.getNode(&fork)->getIDom()->getBlock();
        const std::set<const llvm::BasicBlock *> between = blocksBetween(fork, join);
        if (llvm::any_of(between, [this](auto *block) { return m_barriers.contains(block); })) {
            m_risks.hasDivergentBarrier = true;
            return; // In OpenCL, all work-items must then go the same way.
        }
        // Only some work-items go on to such a loop, but PoCL may put a barrier of its own into it as if all did.
        m_risks.hasPartingWays = m_risks.hasPartingWays || llvm::any_of(between, [&](auto *block) {
                                     return m_loops.isLoopHeader(block)
                                            && m_loops.getLoopFor(block)->getExitingBlock() != &fork
                                            && !m_dominators.dominates(&fork, block);
                                 });
        // A barrier that only some paths to the fork pass counts as one at the place where those paths part.
        for (const llvm::BasicBlock *barrier : m_barriers) {
            if (!m_risks.hasPartingWays && m_dominators.isReachableFromEntry(barrier)
                && m_dominators.isReachableFromEntry(&fork) && blocksBetween(*barrier, nullptr).contains(&fork))
                m_risks.hasPartingWays =
                    !join || !m_dominators.dominates(m_dominators.findNearestCommonDominator(barrier, &fork), join);
        }
        bool followsWait = false;
        for (const llvm::DomTreeNode *node = m_dominators.getNode(&fork); node; node = node->getIDom()) {
            if (!waits.contains(node->getBlock()))
                continue;
            followsWait = true;
            m_risks.hasPartingWays = m_risks.hasPartingWays || !join || !m_dominators.dominates(node->getBlock(), join);
        }
        if (followsWait && join && !llvm::is_contained(m_risks.joins, join))
            m_risks.joins.push_back(join);
    }

    static std::set<const llvm::BasicBlock *> blocksBetween(const llvm::BasicBlock &fork, const llvm::BasicBlock *join)
    {
        std::set<const llvm::BasicBlock *> seen;
        for (std::vector<const llvm::BasicBlock *> waiting{&fork}; !waiting.empty();) {
            const llvm::BasicBlock *block = waiting.back();
            waiting.pop_back();
            for (const llvm::BasicBlock *next : llvm::successors(block)) {
                if (next != join && seen.insert(next).second)
                    waiting.push_back(next);
            }
        }
        return seen;
    }

    llvm::Function &m_kernel;
    std::set<const llvm::BasicBlock *> m_barriers;
    llvm::DominatorTree m_dominators;
    llvm::PostDominatorTree m_postDominators;
    llvm::LoopInfo m_loops;
    BarrierRisks m_risks;
};

} // namespace

BarrierRisks findBarrierRisks(llvm::Function &kernel)
{
    llvm::legacy::FunctionPassManager passes(kernel.getParent());
    passes.add(llvm::createUnifyFunctionExitNodesPass());
    passes.add(llvm::createLoopSimplifyPass());
    passes.doInitialization();
    passes.run(kernel);
    passes.doFinalization();

    std::set<const llvm::BasicBlock *> barriers;
    for (const auto &[call, name] : builtInCallsIn(kernel)) {
        if (isBarrier(name))
            barriers.insert(call->getParent());
    }
    return barriers.empty() ? BarrierRisks() : RiskFinder(kernel, std::move(barriers)).run();
}

} // namespace kernelpad::spir
