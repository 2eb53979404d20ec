#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <thread>

// Long work: watching it, stopping it, and spreading it over the processor's cores.

namespace kernelpad {

/// Receives the fraction that is done, from 0 to 1, on the thread that began the work. The function may be empty.
using Progress = std::function<void(double)>;

/// A range of indexes, cut into pieces that can be worked on in any order.
class Pieces
{
public:
    /// Works on one piece. `thread` is less than threads(), and differs between calls that run at the same time.
    using Work = std::function<void(std::uint64_t first, std::uint64_t count, std::size_t thread)>;

    Pieces(std::uint64_t total, std::uint64_t pieceSize);
    /// Makes each index a piece of its own, for work in which one index is enough to keep a core busy.
    static Pieces singly(std::uint64_t total, std::size_t mostThreads);

    std::size_t threads() const { return m_threads; }
    /// If several pieces throw, the earliest one's error is passed on, as it would be with one thread.
    void run(const std::stop_token &stop, const Progress &progress, const Work &work) const;

private:
    std::uint64_t m_total;
    std::uint64_t m_pieceSize;
    std::uint64_t m_count;
    std::size_t m_threads;
};

/// Returns early if `stop` is requested.
void sleepUntil(std::chrono::steady_clock::time_point end, const std::stop_token &stop);

/// Requests a stop when another token is stopped, or when the time is up.
class TimedStop
{
public:
    TimedStop(const std::stop_token &other, std::chrono::steady_clock::time_point deadline);

    std::stop_token token() const { return m_source.get_token(); }

private:
    std::stop_source m_source;
    std::stop_callback<std::function<void()>> m_link;
    std::jthread m_timer;
};

} // namespace kernelpad
