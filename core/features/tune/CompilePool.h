#pragma once

#include "core/engine/LaunchPreparer.h"
#include "core/features/tune/TuneRequest.h"

#include <deque>

namespace kernelpad {

/// Workers that compile side by side, each served by a thread. The first is the job's own worker.
class CompilePool
{
public:
    /// Starts at most `wanted` workers, and no more than the number of cores or of machines, whichever is larger. The
    /// workers load their compilers at once.
    CompilePool(const TuneScope &context, std::uint64_t wanted);

    std::size_t size() const { return m_pools.size() + 1; }
    void shrinkTo(std::size_t count);

    /// Calls `work` for every worker at the same time, and `meanwhile` on this thread a few times a second. When it
    /// returns, no worker is busy. `work` must not throw.
    void runAll(const std::function<void(WorkerPool &)> &work, const std::function<void()> &meanwhile);

private:
    const TuneScope &m_context;
    std::deque<WorkerPool> m_pools;
};

} // namespace kernelpad
