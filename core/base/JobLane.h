#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace kernelpad {

/// A thread that runs one job at a time. A new job supersedes both the one that runs and the one that waits.
class JobLane
{
public:
    /// Called exactly once. A job that never got its turn is called with a token that is already stopped.
    using Job = std::function<void(const std::stop_token &)>;

    /// `whenIdle` runs on the lane after a job that no other follows.
    explicit JobLane(std::function<void()> whenIdle = {});
    JobLane(const JobLane &) = delete;
    JobLane &operator=(const JobLane &) = delete;
    ~JobLane();

    void submit(Job job);
    void cancel() { submit({}); }

private:
    void work(const std::stop_token &quit);

    std::function<void()> m_whenIdle;
    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    Job m_waiting;
    std::stop_source m_running;
    /// Declared last, so that the thread starts after the other members exist and ends before they are destroyed.
    std::jthread m_thread;
};

} // namespace kernelpad
