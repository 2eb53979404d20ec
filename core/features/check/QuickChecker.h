#pragma once

#include "core/engine/LaunchPreparer.h"

namespace kernelpad {

/// A launch on the chosen device, and how it went.
struct LaunchedRun
{
    JobRequest request;
    PlanPtr plan;
    std::string program; ///< Equal for equal builds on the same device.
    Status status = Status::Ok;
    std::uint64_t scriptSteps = 0;
    double seconds = 0; ///< By the device's clock.
    bool isLive = false;
    std::uint32_t lineAtRisk = 0;  ///< See Miscompilation.h. 0 unless the run has ended.
    std::vector<BytesPtr> outputs; ///< Kept only with such a line.
};

/// The check that goes with a run. The simulator builds while the device does, is paused while the device is timed,
/// and then takes the run's own plan. It belongs to the thread of the jobs.
class QuickChecker
{
public:
    QuickChecker(LaunchPreparer &preparer, WorkerPool &deviceWorkers);

    /// Starts the simulator's build. It neither waits nor fails: check() says what is wrong.
    void buildAhead(const JobRequest &request, const JobContext &job);
    /// Throws only if the job is stopped. For a script it uses the device's worker, and may replace it.
    RunCheck check(const LaunchedRun &run, const JobContext &job);

private:
    DeviceInfo simulator(const JobContext &job);
    InspectionPtr simulate(const LaunchedRun &run, const JobContext &job);

    LaunchPreparer &m_preparer;
    WorkerPool &m_deviceWorkers;
    std::string m_lastKey; ///< All that the last check depends on.
    RunCheck m_last;
};

} // namespace kernelpad
