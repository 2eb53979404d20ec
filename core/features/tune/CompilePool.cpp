#include "core/features/tune/CompilePool.h"

namespace kernelpad {
namespace {

/// Each holds a compiler, and on a GPU a context.
constexpr std::uint64_t largestCrew = 8;

} // namespace

CompilePool::CompilePool(const TuneScope &context, std::uint64_t wanted)
    : m_context(context)
{
    const std::vector<DeviceInfo> &peers = context.request.peers;
    const std::size_t count =
        std::max<std::uint64_t>(Pieces(std::clamp<std::uint64_t>(wanted, 1, largestCrew), 1).threads(),
                                std::min<std::uint64_t>(wanted, 1 + peers.size()));
    while (size() < count) {
        const std::size_t machine = size() % (1 + peers.size());
        WorkerPool &pool = m_pools.emplace_back(context.preparer.workerCommand(), false);
        if (machine > 0)
            pool.standInWith(peers[machine - 1]);
        else
            pool.takeSpareOf(context.workers);
        pool.acquire(context.request.device, {}).warmUp();
    }
}

void CompilePool::shrinkTo(std::size_t count)
{
    while (size() > std::max<std::size_t>(count, 1))
        m_pools.pop_back();
}

void CompilePool::runAll(const std::function<void(WorkerPool &)> &work, const std::function<void()> &meanwhile)
{
    std::mutex mutex;
    std::condition_variable done;
    std::size_t busy = size();
    for (std::size_t index = 0; index < size(); ++index) {
        WorkerPool *pool = index == 0 ? &m_context.workers : &m_pools[index - 1];
        m_context.preparer.sideLane(index).submit([&, pool](const std::stop_token &) {
            work(*pool);
            attempt([&] { pool->awaitIdle(m_context.job.silenced()); });
            const std::scoped_lock lock(mutex);
            --busy;
            done.notify_one();
        });
    }
    for (std::unique_lock lock(mutex);
         !done.wait_for(lock, std::chrono::milliseconds(200), [&] { return busy == 0; });) {
        lock.unlock();
        attempt(meanwhile);
        lock.lock();
    }
}

} // namespace kernelpad
