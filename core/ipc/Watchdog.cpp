#include "core/ipc/Watchdog.h"

#include "core/base/Text.h"
#include "core/base/Work.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <vector>

namespace kernelpad::protocol {
namespace {

constexpr std::chrono::milliseconds watchInterval(25);
/// Processes and threads. A CPU driver may start a thread for each core.
constexpr std::size_t spareTasks = 128;

struct Usage
{
    std::uint64_t bytes = 0;
    std::size_t tasks = 0;
};

Usage usageOfTree(int root, std::size_t mostTasks)
{
    Usage usage;
    for (std::vector<int> waiting{root}; !waiting.empty() && usage.tasks <= mostTasks;) {
        const std::filesystem::path process = format("/proc/{}", waiting.back());
        waiting.pop_back();
        std::uint64_t resident = 0;
        std::error_code error;
        for (std::filesystem::directory_iterator task(process / "task", error), end; !error && task != end;
             task.increment(error)) {
            ++usage.tasks;
            // Of any thread, since the first one tells of no memory once it has ended.
            if (std::uint64_t size = 0; resident == 0)
                std::ifstream(task->path() / "statm") >> size >> resident;
            std::ifstream children(task->path() / "children");
            for (int child = 0; children >> child;)
                waiting.push_back(child);
        }
        usage.bytes += resident * ::sysconf(_SC_PAGESIZE);
    }
    return usage;
}

} // namespace

Watchdog::Watchdog(int leader, std::uint64_t memoryLimit)
    : m_leader(leader)
    , m_memoryLimit(memoryLimit)
    , m_thread(std::bind_front(&Watchdog::watch, this))
{}

std::string Watchdog::stop()
{
    m_thread = {};
    return m_reason;
}

void Watchdog::watch(const std::stop_token &quit)
{
    const std::size_t mostTasks = spareTasks + std::size_t{2} * std::thread::hardware_concurrency();
    while (!quit.stop_requested() && m_reason.empty()) {
        sleepUntil(std::chrono::steady_clock::now() + watchInterval, quit);
        const Usage usage = usageOfTree(m_leader, mostTasks);
        if (usage.tasks > mostTasks)
            m_reason = i18n("it started more than {} processes and threads", mostTasks);
        else if (usage.bytes > m_memoryLimit)
            m_reason = i18n("it took more than the limit of {} of memory", formatBytes(double(m_memoryLimit)));
    }
    if (!m_reason.empty())
        ::kill(-m_leader, SIGKILL);
}

} // namespace kernelpad::protocol
