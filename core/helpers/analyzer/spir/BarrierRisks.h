#pragma once

#include "core/helpers/analyzer/spir/Instructions.h"

// PoCL runs a group's work-items in loops between its barriers. It adds barriers of its own around inner loops, and
// copies the code behind each barrier once for every way out of the part that the barrier dominates. The whole group
// then goes the way of its first work-item.
namespace kernelpad::spir {

struct BarrierRisks
{
    bool hasPartingWays = false;      ///< Work-items may leave the part behind a barrier by different ways.
    bool hasDivergentBarrier = false; ///< Some work-items may end while others wait, which only CUDA allows.
    /// Where ways join that have parted behind a barrier. No optimiser may merge these blocks with later ones.
    std::vector<llvm::BasicBlock *> joins;
};

/// The kernel must be flattened, with its variables promoted. This gives its loops and its ends a regular form.
BarrierRisks findBarrierRisks(llvm::Function &kernel);

} // namespace kernelpad::spir
