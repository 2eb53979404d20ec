#pragma once

#include "core/helpers/capture/Driver.h"
#include "core/model/CaptureFiles.h"

#include <mutex>
#include <random>
#include <vector>

namespace kernelpad::capture {

/// Chooses which of a kernel's launches to time. An event can cost as much as a short launch, so after the first few,
/// short launches are only sampled.
class LaunchSampler
{
public:
    /// For a launch that is to be timed, returns how many launches it stands for. Otherwise it returns 0.
    std::uint64_t weightOfNext(const Tally &tally, std::uint64_t workItems);

private:
    std::uint64_t m_launches = 0;
    std::uint64_t m_mostWorkItems = 0;
    std::minstd_rand m_random; // NOLINT(cert-msc32-c,cert-msc51-cpp): it only avoids a program's own rhythm
};

/// Adds the times of launches to their tallies once they have ended, without ever waiting for one.
class LaunchTimer
{
public:
    /// Takes over one reference to the event.
    void watch(cl_event event, Tally &tally, std::uint64_t weight);
    void collect();

private:
    struct Watched
    {
        cl_event event;
        Tally *tally;
        std::uint64_t weight;
    };

    std::mutex m_mutex;
    std::vector<Watched> m_watched;
    std::size_t m_collectsAt = 0;
};

} // namespace kernelpad::capture
