#pragma once

#include "core/engine/Grading.h"
#include "core/engine/QuickChecker.h"

namespace kernelpad {

/// The jobs, each from a project to its results. A call waits, reports what it produces, and throws if it fails. All
/// but describe() and plan() belong to one thread.
class Pipeline
{
public:
    Pipeline(const std::filesystem::path &workerProgram, bool keepsSpare);

    void listDevices(const JobContext &job, const std::string &launcher = {}) { m_stages.listDevices(job, launcher); }
    void build(const JobRequest &request, const JobContext &job) { buildOnDevice(request, job); }
    void describe(const JobRequest &request, const JobContext &job) { m_stages.describe(request, job); }
    PlanPtr plan(const JobRequest &request, const Signatures &program, const JobContext &job)
    {
        return m_stages.plan(request, program, job);
    }
    void run(JobRequest request, Repetition repetition, const JobContext &job);
    void checkLastRun(const JobContext &job);
    void study(JobRequest request, Study study, const JobContext &job);

    void examine(const LabRequest &request, const JobContext &job) { kernelpad::examine(m_stages, request, job); }
    /// For between jobs.
    void tidy();

private:
    Stages::Built buildOnDevice(const JobRequest &request, const JobContext &job);
    void runSteps(JobRequest request, bool isLive, const JobContext &job);
    /// Returns the device's worker, which a script's check may have replaced.
    DeviceWorker &checkLiveRun(const JobContext &job);

    WorkerPool m_workers;
    Stages m_stages;
    QuickChecker m_checker{m_stages, m_workers};
    std::optional<LaunchedRun> m_lastRun; ///< From its launch until its check, or until the next build.
};

} // namespace kernelpad
