#include "core/helpers/capture/LaunchTimer.h"

#include <utility>

namespace kernelpad::capture {
namespace {

constexpr std::uint64_t alwaysTimed = 16;
constexpr std::uint64_t sampledOneIn = 64;
/// In nanoseconds. Beside a launch this long, an event costs nothing that matters.
constexpr std::uint64_t longLaunch = 200'000;

} // namespace

std::uint64_t LaunchSampler::weightOfNext(const Tally &tally, std::uint64_t workItems)
{
    const bool isLargest = workItems > m_mostWorkItems;
    m_mostWorkItems = std::max(m_mostWorkItems, workItems);
    if (++m_launches <= alwaysTimed || isLargest || tally.weightedTime > longLaunch * tally.weight)
        return 1;
    return m_random() % sampledOneIn == 0 ? sampledOneIn : 0;
}

void LaunchTimer::watch(cl_event event, Tally &tally, std::uint64_t weight)
{
    std::unique_lock lock(m_mutex);
    m_watched.push_back({event, &tally, weight});
    if (m_watched.size() < m_collectsAt)
        return;
    lock.unlock();
    collect();
}

void LaunchTimer::collect()
{
    std::unique_lock lock(m_mutex);
    std::vector<Watched> watched = std::exchange(m_watched, {});
    lock.unlock();
    std::erase_if(watched, [](const Watched &launch) {
        if (answerOf<cl_int>(driver->clGetEventInfo, launch.event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
            return false;
        const auto start =
            answerOf<cl_ulong>(driver->clGetEventProfilingInfo, launch.event, CL_PROFILING_COMMAND_START);
        const auto end = answerOf<cl_ulong>(driver->clGetEventProfilingInfo, launch.event, CL_PROFILING_COMMAND_END);
        driver->clReleaseEvent(launch.event);
        if (end > start) {
            ++launch.tally->timed;
            launch.tally->weight += launch.weight;
            launch.tally->weightedTime += launch.weight * (end - start);
        }
        return true;
    });
    lock.lock();
    m_watched.insert(m_watched.end(), watched.begin(), watched.end());
    m_collectsAt = 2 * m_watched.size(); // A deep queue is then not looked through at every launch.
}

} // namespace kernelpad::capture
