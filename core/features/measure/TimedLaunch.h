#pragma once

#include "core/engine/LaunchPreparer.h"
#include "core/features/measure/Measurements.h"

namespace kernelpad {

/// A launch that stays on a worker to be timed, beside others. If the worker is replaced, it is put there again.
/// Each call waits, and throws if the kernel fails.
class TimedLaunch
{
public:
    /// `workers` outlives it.
    TimedLaunch(LaunchPreparer &preparer, WorkerPool &workers, LaunchRequest request, const JobContext &job);
    TimedLaunch(const TimedLaunch &) = delete;
    TimedLaunch &operator=(const TimedLaunch &) = delete;
    ~TimedLaunch();

    /// Builds and plans. `isShown` reports the stages as a run does. The outputs of references are taken from `like` if
    /// that has the same inputs.
    void makePlan(bool isShown = false, const Plan *like = nullptr);

    /// Makes the plan, and then runs once from fresh inputs. A wrong output is no failure: it is in the result.
    RunResultPtr prepare(bool isShown = false, const Plan *like = nullptr);

    /// Each is null until makePlan() has come that far.
    const BuildResultPtr &build() const { return m_build; }
    const PlanPtr &plan() const { return m_plan; }

    const ProgramSource &source() const { return m_source; }
    const Timeline &firstRun() const { return m_firstRun; }

    /// Uploads, launches and downloads once more.
    Timeline runAgain();

    void moveTo(WorkerPool &workers);

    /// Keeps every sample of about that long a time.
    void sample(std::chrono::nanoseconds duration);

    /// Keeps one sample, the median of a moment's launches, after others may have had the device.
    void takeTurn();

    /// If one is timed by the host's clock, which counts a launch's overhead, all are, until they forget their samples.
    static void shareClock(const std::vector<TimedLaunch *> &launches);

    void forgetSamples();
    std::size_t sampleCount() const { return m_launches.size(); }
    std::vector<double> times() const;
    std::vector<Profile::Point> points() const;
    Timing timing(StopReason reason = StopReason::Sampling) const;

private:
    Clock clock() const { return m_isOnHost ? Clock::Host : soundClock(m_clock, m_launches); }
    LaunchPreparer::Built buildUnseen();
    DeviceWorker &builtWorker();
    DeviceWorker &loadedWorker();
    std::vector<LaunchTime> time(std::chrono::nanoseconds duration, bool warmsUp);

    LaunchPreparer &m_preparer;
    WorkerPool *m_workers;
    LaunchRequest m_request;
    const JobContext &m_job;
    const JobContext m_silent;
    bool m_isCold;
    std::uint64_t m_slot;

    ProgramSource m_source;
    BuildResultPtr m_build;
    PlanPtr m_plan;
    Timeline m_firstRun;
    Clock m_clock = Clock::Device;
    bool m_isOnHost = false;
    std::uint64_t m_latestTime = 0;
    std::vector<LaunchTime> m_launches;
};

} // namespace kernelpad
