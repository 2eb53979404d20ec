#include "core/base/JobLane.h"

#include <utility>

namespace kernelpad {

JobLane::JobLane(std::function<void()> whenIdle)
    : m_whenIdle(std::move(whenIdle))
    , m_thread(std::bind_front(&JobLane::work, this))
{}

JobLane::~JobLane()
{
    m_thread.request_stop();
    cancel();
}

void JobLane::submit(Job job)
{
    std::unique_lock lock(m_mutex);
    const Job dropped = std::exchange(m_waiting, std::move(job));
    m_running.request_stop();
    const std::stop_token stopped = m_running.get_token();
    lock.unlock();
    m_wake.notify_one();
    if (dropped)
        dropped(stopped);
}

void JobLane::work(const std::stop_token &quit)
{
    std::unique_lock lock(m_mutex);
    while (m_wake.wait(lock, quit, [this] { return bool(m_waiting); }) && !quit.stop_requested()) {
        const Job job = std::exchange(m_waiting, {});
        m_running = {};
        const std::stop_token stop = m_running.get_token();
        lock.unlock();
        job(stop);
        lock.lock();
        if (!m_waiting && m_whenIdle && !quit.stop_requested()) {
            lock.unlock();
            m_whenIdle();
            lock.lock();
        }
    }
}

} // namespace kernelpad
