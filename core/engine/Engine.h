#pragma once

#include "core/engine/Jobs.h"

#include <QObject>

namespace kernelpad {

class JobLane;
class JobRunner;

using JobId = quint64;

/// Runs jobs off the calling thread, for the window and the command line alike. No call waits. Signals come on the
/// engine's own thread, never from inside a call, and every job ends with exactly one finished().
///
/// A job that needs a worker supersedes the earlier one, which ends as cancelled. Plans do the same among themselves,
/// so a table can be filled while a kernel runs.
class Engine : public QObject
{
    Q_OBJECT

public:
    /// A spare is worth its cost only to a user who will run more than once.
    enum class Spare { None, KeptWarm };

    explicit Engine(Spare spare, QObject *parent = nullptr);
    ~Engine() override;

    /// Of this machine, or of the one that a launcher such as "ssh gpu-box" reaches.
    JobId listDevices(const std::string &launcher = {});
    JobId build(JobRequest request);
    /// Reports the kernels through built(), without asking a driver. It counts as a plan.
    JobId describe(JobRequest request);
    /// Works out the inputs and checks the launch, for a program that was built before.
    JobId plan(JobRequest request, BuildResultPtr build);
    JobId run(JobRequest request, Repetition repetition = Repetition::Once);
    /// The quick check of the run that was the last job, if its request had `checksRun`. It reports through checked(),
    /// unless that run never came to its launch. What it finds does not fail it.
    JobId checkLastRun();
    /// Reports through measured(), also when it is stopped or fails half way.
    JobId study(JobRequest request, Study study);
    /// As Study::Replay, on a simulator of its own, so that a check goes on meanwhile. Any later job with a worker ends
    /// it.
    JobId replayBesideCheck(JobRequest request);

    /// Reports through graded().
    JobId examine(LabRequest request);
    /// Writes a buffer to a file. Only a later save or stopSaving() ends it; stop() does not.
    JobId save(Buffer buffer, std::filesystem::path path);
    void stop();
    void stopSaving();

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
    void measured(kernelpad::JobId job, const kernelpad::Measurement &measurement);
    void checked(kernelpad::JobId job, const kernelpad::RunCheck &check);
    void graded(kernelpad::JobId job, const kernelpad::GradebookPtr &gradebook);
    void finished(kernelpad::JobId job, const kernelpad::Outcome &outcome);

private:
    JobId submit(JobLane &lane, std::function<void(const JobContext &)> work);
    void announce(JobId job, const JobEvent &event);

    JobId m_lastJob = 0;
    std::unique_ptr<JobRunner> m_pipeline;
    std::unique_ptr<JobRunner> m_replayPipeline;
    std::unique_ptr<JobLane> m_deviceLane;
    std::unique_ptr<JobLane> m_replayLane;
    std::unique_ptr<JobLane> m_planLane;
    std::unique_ptr<JobLane> m_saveLane;
};

} // namespace kernelpad
