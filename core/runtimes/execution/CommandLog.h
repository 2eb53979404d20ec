#pragma once

#include "core/model/Timeline.h"
#include "core/runtimes/execution/DeviceQueue.h"

#include <deque>
#include <map>
#include <optional>

namespace kernelpad {

/// Makes the timeline of a run. It rarely waits for a command, unless the device's clock is false.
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
    /// The launches of one kernel from one line of a script. On a GPU, timing a short launch takes longer than the
    /// launch itself, so after the first ones only a sample is timed.
    struct Series
    {
        std::uint64_t launches = 0;
        bool isSampled = false;
        std::uint64_t untimed = 0;        ///< Since the last one that was timed.
        std::optional<std::size_t> total; ///< The entry of the timeline that adds the sampled launches up.
    };

    /// Returns whether the launch is to be timed. It then stands for the untimed ones before it too.
    static bool admit(Series &series, Command &launch);
    void finishOldest();

    const DeviceQueue &m_device;
    std::deque<std::pair<Command, std::unique_ptr<DeviceEvent>>> m_pending;
    std::map<std::pair<int, std::string>, Series> m_series;
    Timeline m_timeline;
    std::uint64_t m_lastDuration = 0;
};

} // namespace kernelpad
