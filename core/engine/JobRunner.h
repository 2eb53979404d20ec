#pragma once

#include "core/engine/LaunchPreparer.h"
#include "core/engine/RunRequest.h"

namespace kernelpad {

/// Does the work of the engine's jobs, with the workers and the caches that last from one job to the next. A call
/// blocks, reports what it produces, and throws if it fails. All calls but preparer() belong to one thread.
class JobRunner
{
public:
    JobRunner(const std::filesystem::path &workerProgram, bool keepsSpare, std::shared_ptr<PythonSession> python);

    LaunchPreparer &preparer() { return m_preparer; }

    void build(const BuildRequest &request, const JobContext &job);
    /// `revised` is read once the listener has seen the build. If it is set by then, it is launched in place of the
    /// request's own launch.
    void run(RunRequest request, std::optional<LaunchRequest> &revised, const JobContext &job);
    void execute(const FeatureJob &featureJob, const JobContext &job);
    /// Call this only between jobs.
    void tidy();

private:
    /// `last` holds each launch from its start until the next is planned.
    void runSteps(RunRequest &run, const LaunchPreparer::Built &built, std::optional<LaunchedRun> &last,
                  const JobContext &job);

    WorkerPool m_workers;
    LaunchPreparer m_preparer;
};

} // namespace kernelpad
