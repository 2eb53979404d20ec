#pragma once

#include "core/features/labs/Grading.h"
#include "core/features/check/QuickChecker.h"

namespace kernelpad {

/// The jobs, each from a project to its results. A call waits, reports what it produces, and throws if it fails. All
/// but describe() and plan() belong to one thread.
class JobRunner
{
public:
    JobRunner(const std::filesystem::path &workerProgram, bool keepsSpare);

    void listDevices(const JobContext &job, const std::string &launcher = {}) { m_preparer.listDevices(job, launcher); }
    void build(const JobRequest &request, const JobContext &job) { buildOnDevice(request, job); }
    void describe(const JobRequest &request, const JobContext &job) { m_preparer.describe(request, job); }
    PlanPtr plan(const JobRequest &request, const Signatures &program, const JobContext &job)
    {
        return m_preparer.plan(request, program, job);
    }
    void run(JobRequest request, Repetition repetition, const JobContext &job);
    void checkLastRun(const JobContext &job);
    void study(JobRequest request, Study study, const JobContext &job);

    void examine(const LabRequest &request, const JobContext &job) { kernelpad::examine(m_preparer, request, job); }
    /// For between jobs.
    void tidy();

private:
    LaunchPreparer::Built buildOnDevice(const JobRequest &request, const JobContext &job);
    void runSteps(JobRequest request, bool isLive, const JobContext &job);
    /// Returns the device's worker, which a script's check may have replaced.
    DeviceWorker &checkLiveRun(const JobContext &job);

    WorkerPool m_workers;
    LaunchPreparer m_preparer;
    QuickChecker m_checker{m_preparer, m_workers};
    std::optional<LaunchedRun> m_lastRun; ///< From its launch until its check, or until the next build.
};

} // namespace kernelpad
