#pragma once

#include "core/engine/JobContext.h"

#include <random>

// Helpers for the loops that take timing samples.
namespace kernelpad {

class Stopwatch
{
public:
    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count(); }

private:
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

/// Lets a listener draw a few times a second, but only between samples, since drawing would compete with a sample for
/// the processor.
class Pacer
{
public:
    explicit Pacer(const JobContext &job)
        : m_job(job)
    {}

    bool isDue() const { return m_since.seconds() > 0.15; }

    void show(std::any snapshot, WorkProgress progress)
    {
        m_job.publish(std::move(snapshot));
        m_job.report(std::move(progress));
        m_job.awaitListener();
        m_job.awaitListener(); // Waits for the drawing that the first call has queued.
        sleepUntil(std::chrono::steady_clock::now() + std::chrono::milliseconds(10), m_job.stop);
        m_since = {};
    }

private:
    const JobContext &m_job;
    Stopwatch m_since;
};

/// In each round the launches take their turns in a new order, so that no launch gains from its position.
template<typename T>
std::vector<T> shuffled(std::vector<T> items)
{
    thread_local std::minstd_rand random(std::random_device{}());
    std::ranges::shuffle(items, random);
    return items;
}

} // namespace kernelpad
