#include "core/runtimes/execution/CommandLog.h"
#include "core/base/System.h"

#include <algorithm>

namespace kernelpad {

CommandLog::CommandLog(const DeviceQueue &device)
    : m_device(device)
{}

void CommandLog::record(Command command, const std::function<void(EventSlot)> &enqueue)
{
    std::unique_ptr<DeviceEvent> event;
    command.queued = command.submitted = command.start = hostNanoseconds();
    enqueue(&event);
    if (m_device.clock() == Clock::Host) {
        m_device.finish();
        command.end = hostNanoseconds();
    }
    m_pending.emplace_back(std::move(command), std::move(event));
    // Waits and queries slow the queue down, so they come in rare batches.
    if (m_pending.size() > mostListed) {
        m_pending[mostListed / 2].second->wait();
        while (m_pending.size() > mostListed / 2)
            finishOldest();
    }
}

void CommandLog::finishOldest()
{
    auto [command, event] = std::move(m_pending.front());
    m_pending.pop_front();
    event->readTimes(command);
    m_lastDuration = command.duration();
    const auto isAlike = [&, &added = command](const Command &other) {
        return other.kind == added.kind && other.name == added.name;
    };
    const auto total = std::find_if(m_timeline.begin() + std::ptrdiff_t(std::min(m_timeline.size(), mostListed)),
                                    m_timeline.end(), isAlike);
    if (total == m_timeline.end())
        m_timeline.push_back(std::move(command));
    else
        addUp(*total, command);
}

std::uint64_t CommandLog::settle()
{
    m_device.finish();
    while (!m_pending.empty())
        finishOldest();
    return m_lastDuration;
}

Timeline CommandLog::take()
{
    settle();
    const std::uint64_t origin =
        m_timeline.empty() ? 0 : std::ranges::min_element(m_timeline, {}, &Command::queued)->queued;
    for (Command &command : m_timeline) {
        for (std::uint64_t *moment : {&command.queued, &command.submitted, &command.start, &command.end})
            *moment -= origin;
    }
    return std::move(m_timeline);
}

} // namespace kernelpad
