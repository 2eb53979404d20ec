#pragma once

#include "core/engine/RunRequest.h"

#include <QObject>

namespace kernelpad {

class JobLane;
class JobRunner;
class PythonSession;

using JobId = quint64;

/// Runs jobs off the calling thread, for the window and the command line alike. No call waits. Signals come on the
/// engine's own thread, never from inside a call, and every job ends with exactly one finished().
///
/// A job that needs a worker supersedes the earlier one, which ends as cancelled. A plan job supersedes only an earlier
/// plan job, so a table can be filled while a kernel runs.
class Engine : public QObject
{
    Q_OBJECT

public:
    /// A spare worker is worth its cost only to a user who will run more than once.
    enum class Spare { None, KeptWarm };

    explicit Engine(Spare spare, QObject *parent = nullptr);
    ~Engine() override;

    /// Lists the devices of this machine, or of the machine that a launcher such as "ssh gpu-box" reaches.
    JobId listDevices(const std::string &launcher = {});
    JobId build(BuildRequest request);
    /// Reports the kernels through built(), without asking a driver. It supersedes and is superseded like a plan job.
    JobId describe(LaunchRequest request);
    /// Works out the inputs and checks the launch, for a program that was built before.
    JobId plan(LaunchRequest request, BuildResultPtr build);
    /// Builds, plans and launches. It ends any plan job once it has built.
    JobId run(RunRequest request);
    /// Replaces the values of the latest run, and keeps its build. To leave time for this call, the run waits until the
    /// slots connected to its stageStarted(Stage::Filling) have returned.
    void reviseRun(LaunchRequest launch);
    /// Starts a feature's job. Its results come through published(), even if it is stopped or fails half way.
    JobId start(FeatureJob job);
    /// Starts a feature's job on separate workers, so that the running job goes on. Any later job with a worker ends
    /// it.
    JobId startBeside(FeatureJob job);
    /// Writes a buffer to a file. Only a later save or stopSaving() ends it; stop() does not.
    JobId save(Buffer buffer, std::filesystem::path path);
    void stop();
    void stopSaving();

    /// Calls `listener(job, result)` for each published result of this type, as long as `context` lives.
    template<typename Result, typename Listener>
    void onPublished(const QObject *context, Listener listener) const
    {
        connect(this, &Engine::published, context, [listener](JobId job, const FeatureResult &result) {
            if (const auto *value = result.as<Result>())
                listener(job, *value);
        });
    }

signals:
    void stageStarted(kernelpad::JobId job, kernelpad::Stage stage);
    void devicesListed(kernelpad::JobId job, const std::vector<kernelpad::PlatformInfo> &platforms);
    void built(kernelpad::JobId job, const kernelpad::BuildResultPtr &result);
    void planned(kernelpad::JobId job, const kernelpad::PlanPtr &plan);
    void printed(kernelpad::JobId job, const kernelpad::PrintedText &text);
    void sampled(kernelpad::JobId job, const kernelpad::SampleBatch &batch);
    void ran(kernelpad::JobId job, const kernelpad::RunResultPtr &result);
    void progressed(kernelpad::JobId job, const kernelpad::WorkProgress &progress);
    void previewed(kernelpad::JobId job, const kernelpad::InputPreview &preview);
    void noted(kernelpad::JobId job, const std::vector<std::string> &notes);
    void published(kernelpad::JobId job, const kernelpad::FeatureResult &result);
    void finished(kernelpad::JobId job, const kernelpad::Outcome &outcome);

private:
    JobId submit(const char *name, JobLane &lane, std::function<void(const JobContext &)> work);
    void announce(JobId job, const JobEvent &event);

    JobId m_lastJob = 0;
    JobId m_runJob = 0;                                     ///< The latest run, unless it has been superseded.
    std::weak_ptr<std::optional<LaunchRequest>> m_revision; ///< Where the latest run looks for revised values.
    std::shared_ptr<PythonSession> m_python;
    std::unique_ptr<JobRunner> m_runner;
    std::unique_ptr<JobRunner> m_sideRunner;
    std::unique_ptr<JobLane> m_deviceLane;
    std::unique_ptr<JobLane> m_sideLane;
    std::unique_ptr<JobLane> m_planLane;
    std::unique_ptr<JobLane> m_saveLane;
};

} // namespace kernelpad
