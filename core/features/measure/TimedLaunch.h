#pragma once

#include "core/engine/LaunchPreparer.h"
#include "core/features/measure/Measurements.h"

namespace kernelpad {

/// A launch that stays on a worker to be timed, beside others. If the worker is replaced, it is put there again.
/// Each call waits, and throws if the kernel fails.
class TimedLaunch
{
public:
    /// `workers` must outlive this object.
    TimedLaunch(LaunchPreparer &preparer, WorkerPool &workers, LaunchRequest request, const JobContext &job);
    TimedLaunch(const TimedLaunch &) = delete;
    TimedLaunch &operator=(const TimedLaunch &) = delete;
    ~TimedLaunch();

    /// Builds and plans. With `isShown`, it reports the stages as a run does. The outputs of reference runs are taken
    /// from `like` if that plan has the same inputs.
    void makePlan(bool isShown = false, const Plan *like = nullptr);

    /// Makes the plan, and then runs once from fresh inputs. A wrong output is no failure: it is in the result.
    RunResultPtr prepare(bool isShown = false, const Plan *like = nullptr);

    /// build() and plan() are null until makePlan() has produced them.
    const BuildResultPtr &build() const { return m_build; }
    const PlanPtr &plan() const { return m_plan; }

    const ProgramSource &source() const { return m_source; }
    const Timeline &firstRun() const { return m_firstRun; }

    /// Uploads, launches and downloads once more.
    Timeline runAgain();

    void moveTo(WorkerPool &workers);

    /// Launches repeatedly for about `duration`, and keeps every launch as a sample.
    void sample(std::chrono::nanoseconds duration);

    /// Launches for a moment, and keeps the median as one sample. Other launches may have used the device just before.
    void takeTurn();

    /// If any of the launches is timed by the host's clock, which includes a launch's overhead, all of them use that
    /// clock until forgetSamples().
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
    Precompiled m_precompiled;
    BuildResultPtr m_build;
    PlanPtr m_plan;
    Timeline m_firstRun;
    Clock m_clock = Clock::Device;
    bool m_isOnHost = false;
    std::uint64_t m_latestTime = 0;
    std::vector<LaunchTime> m_launches;
};

} // namespace kernelpad
