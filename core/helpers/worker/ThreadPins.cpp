#include "core/helpers/worker/ThreadPins.h"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

namespace kernelpad {
namespace {

std::vector<int> ownThreads()
{
    std::vector<int> threads;
    std::error_code error;
    for (const auto &entry : std::filesystem::directory_iterator("/proc/self/task", error))
        threads.push_back(std::stoi(entry.path().filename()));
    return threads;
}

} // namespace

ThreadPins::ThreadPins()
    : m_earlier(ownThreads())
{}

void ThreadPins::adopt(std::size_t count)
{
    cpu_set_t allowed;
    if (std::getenv("POCL_AFFINITY") || ::sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &allowed))
            m_cores.push_back(core);
    }
    m_threads = ownThreads();
    std::erase_if(m_threads, [this](int thread) { return std::ranges::count(m_earlier, thread) > 0; });
    if (m_threads.size() != count || count != m_cores.size())
        m_threads.clear();
}

void ThreadPins::setPinned(bool isPinned)
{
    if (std::exchange(m_isPinned, isPinned) == isPinned)
        return;
    for (std::size_t index = 0; index < m_threads.size(); ++index) {
        cpu_set_t cores;
        CPU_ZERO(&cores);
        for (const int core : isPinned ? std::vector{m_cores[index]} : m_cores)
            CPU_SET(core, &cores);
        ::sched_setaffinity(m_threads[index], sizeof cores, &cores);
    }
}

} // namespace kernelpad
