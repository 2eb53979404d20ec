#pragma once

#include "core/model/Timeline.h"
#include "core/runtimes/execution/DeviceQueue.h"

#include <deque>

namespace kernelpad {

/// Makes the timeline of a run. It waits for a command only if the device's clock is false, or many are unfinished.
class CommandLog
{
public:
    /// Commands beyond this many are added up by their labels.
    static constexpr std::size_t mostListed = 20000;

    explicit CommandLog(const DeviceQueue &device);

    void record(Command command, const std::function<void(EventSlot)> &enqueue);
    /// Waits for all the commands recorded so far, and returns how long the last one took.
    std::uint64_t settle();
    Timeline take();

private:
    void finishOldest();

    const DeviceQueue &m_device;
    std::deque<std::pair<Command, std::unique_ptr<DeviceEvent>>> m_pending;
    Timeline m_timeline;
    std::uint64_t m_lastDuration = 0;
};

} // namespace kernelpad
