#include "core/base/Work.h"

#include "core/base/Outcome.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>

namespace kernelpad {
namespace {

/// Memory bandwidth runs out before more would help.
constexpr unsigned maxThreads = 8;

} // namespace

Pieces::Pieces(std::uint64_t total, std::uint64_t pieceSize)
    : m_total(total)
    , m_pieceSize(std::max<std::uint64_t>(pieceSize, 1))
    , m_count((total + m_pieceSize - 1) / m_pieceSize)
    , m_threads(
          std::clamp<std::uint64_t>(m_count / 2, 1, std::clamp(std::thread::hardware_concurrency(), 1U, maxThreads)))
{}

Pieces Pieces::singly(std::uint64_t total, std::size_t mostThreads)
{
    Pieces pieces(total, 1);
    pieces.m_threads =
        std::max<std::uint64_t>(1, std::min<std::uint64_t>({total, mostThreads, std::thread::hardware_concurrency()}));
    return pieces;
}

void Pieces::run(const std::stop_token &stop, const Progress &progress, const Work &work) const
{
    std::atomic<std::uint64_t> next = 0;
    std::mutex mutex;
    std::uint64_t failedPiece = m_count;
    std::exception_ptr failure;

    const auto takePieces = [&](std::size_t thread) {
        for (std::uint64_t piece = 0; (piece = next++) < m_count;) {
            try {
                throwIfStopped(stop);
                if (thread == 0 && progress)
                    progress(double(piece) / double(m_count));
                const std::uint64_t first = piece * m_pieceSize;
                work(first, std::min(m_pieceSize, m_total - first), thread);
            } catch (...) {
                next = m_count; // Every earlier piece has been taken, so none of their errors is missed.
                const std::scoped_lock lock(mutex);
                if (piece < failedPiece) {
                    failedPiece = piece;
                    failure = std::current_exception();
                }
            }
        }
    };
    {
        std::vector<std::jthread> helpers;
        for (std::size_t thread = 1; thread < m_threads; ++thread)
            helpers.emplace_back(takePieces, thread);
        takePieces(0);
    }
    if (failure)
        std::rethrow_exception(failure);
}

void sleepUntil(std::chrono::steady_clock::time_point end, const std::stop_token &stop)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, end, [] { return false; });
}

TimedStop::TimedStop(const std::stop_token &other, std::chrono::steady_clock::time_point deadline)
    : m_link(other, [this] { m_source.request_stop(); })
    , m_timer([this, deadline](const std::stop_token &done) {
        sleepUntil(deadline, done);
        m_source.request_stop();
    })
{}

} // namespace kernelpad
