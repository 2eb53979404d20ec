#include "core/runtimes/execution/CommandLog.h"
#include "core/base/System.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::uint64_t alwaysTimed = 128;
constexpr std::uint64_t sampleInterval = 61; ///< A prime, so that it does not keep step with a script's own rounds.
constexpr std::uint64_t shortLaunchNanoseconds = 50'000;

} // namespace

CommandLog::CommandLog(const DeviceQueue &device)
    : m_device(device)
{}

bool CommandLog::admit(Series &series, Command &launch)
{
    ++series.launches;
    if (!series.isSampled)
        return true;
    if ((series.launches - alwaysTimed) % sampleInterval != 1) {
        ++series.untimed;
        return false;
    }
    launch.count += std::exchange(series.untimed, 0);
    launch.isEstimate = true;
    return true;
}

void CommandLog::record(Command command, const std::function<void(EventSlot)> &enqueue)
{
    const bool canSample = command.kind == Command::Kind::Kernel && m_device.info().type == DeviceType::Gpu
                           && m_device.clock() == Clock::Device;
    Series *series = canSample ? &m_series[{command.line, command.name}] : nullptr;
    if (series && !admit(*series, command)) {
        enqueue(nullptr);
        return;
    }
    std::unique_ptr<DeviceEvent> event;
    command.queued = command.submitted = command.start = hostNanoseconds();
    enqueue(&event);
    if (m_device.clock() == Clock::Host) {
        m_device.finish();
        command.end = hostNanoseconds();
    }
    if (series && series->launches == alwaysTimed) {
        event->wait();
        event->readTimes(command);
        series->isSampled = command.duration() < shortLaunchNanoseconds;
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
    m_lastDuration = command.end - command.start;
    if (command.isEstimate) {
        command.busy = m_lastDuration * command.count;
        if (std::optional<std::size_t> &total = m_series[{command.line, command.name}].total) {
            addUp(m_timeline[*total], command);
        } else {
            total = m_timeline.size();
            m_timeline.push_back(std::move(command));
        }
        return;
    }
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
    for (const auto &[key, series] : std::exchange(m_series, {})) {
        if (!series.total)
            continue;
        Command &total = m_timeline[*series.total];
        // Timing a launch makes it longer, so the sample may claim more time than has passed.
        total.busy = std::min(total.duration(), total.end - total.start);
        total.busy += total.busy * series.untimed / total.count;
        total.count += series.untimed;
    }
    const std::uint64_t origin =
        m_timeline.empty() ? 0 : std::ranges::min_element(m_timeline, {}, &Command::queued)->queued;
    for (Command &command : m_timeline) {
        for (std::uint64_t *moment : {&command.queued, &command.submitted, &command.start, &command.end})
            *moment -= origin;
    }
    return std::move(m_timeline);
}

} // namespace kernelpad
