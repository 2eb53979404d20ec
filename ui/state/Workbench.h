#pragma once

#include "core/engine/Engine.h"
#include "core/project/ArgumentMigration.h"
#include "ui/state/AheadBuild.h"
#include "ui/state/Document.h"
#include "ui/state/PasteWatcher.h"
#include "ui/state/RunChecker.h"
#include "ui/state/SaveQueue.h"

namespace kernelpad {

/// Joins the document to the engine. It turns commands and edits into jobs, keeps the latest results, and knows when
/// they are stale. The panels read from it and know nothing of each other.
class Workbench : public QObject
{
    Q_OBJECT

public:
    enum class Activity { Idle, Listing, Building, Filling, Running, Live };

    explicit Workbench(QObject *parent = nullptr);

    Document &document() { return m_document; }
    const Document &document() const { return m_document; }

    /// `wanted` is as for `--device`, or an exact deviceKey(). If nothing matches, the default is taken.
    void listDevices(const std::string &wanted = {});
    const std::vector<PlatformInfo> &platforms() const { return m_platforms; }
    const std::optional<DeviceInfo> &device() const { return m_device; }
    void setDevice(const DeviceInfo &device);
    /// Replaces those of that launcher. If the chosen device goes with them, the default takes its place.
    void setRemotePlatforms(const std::string &launcher, const std::vector<PlatformInfo> &platforms);

    TimeLimits limits() const { return m_limits; }
    void setLimits(TimeLimits limits) { m_limits = limits; }

    void build() { start(Goal::Build); }
    void run() { start(isLive() ? Goal::Live : Goal::Run); }
    void setLive(bool live) { live ? start(Goal::Live) : stopRunning(); }
    /// Forgets what earlier runs have fed back, and runs.
    void restart();
    /// Runs the script for so many steps only, to show its buffers as they are then.
    void runToStep(std::uint64_t step);
    bool showsStep() const { return m_request.stepLimit != Script::noLimit; }
    /// In the last run that came to the script's end.
    std::uint64_t scriptSteps() const { return m_scriptSteps; }
    void stop();

    /// Compiles ahead of the next command, unless one is under way. No table, value or result changes.
    void buildAhead();
    AheadBuild &ahead() { return m_ahead; }
    /// The driver's latest word, from a command or from a build ahead of one; or null.
    const BuildResultPtr &newestBuild() const { return m_ahead.result() ? m_ahead.result() : m_lastBuild; }
    /// Whether that is about the document as it is now, on the chosen device.
    bool isNewestBuildCurrent() const;

    RunChecker &runChecker() { return m_runChecker; }
    const RunChecker &runChecker() const { return m_runChecker; }
    /// Replays a work-item of the check that is under way, which goes on. It reports through measured().
    void replayBesideCheck(const CheckOptions &options);
    bool isReplayingBesideCheck() const { return m_replayJob != 0; }

    /// Builds, and then lets `prepare` complete the request, or throw.
    void study(Study study, std::function<void(JobRequest &)> prepare);

    /// That of the command under way, and that of the last command, if they are studies.
    std::optional<Study> runningStudy() const { return m_goal == Goal::Study ? m_study : std::nullopt; }
    std::optional<Study> lastStudy() const { return m_study; }

    /// Takes another source with the setup that belongs to it. Both can be undone.
    void restore(const Project &project);

    /// Waits for any earlier save, and ends with bufferSaved().
    void saveBuffer(const Buffer &buffer, const std::filesystem::path &path);

    Activity activity() const { return m_activity; }
    bool isLive() const { return m_goal == Goal::Live; }
    /// Whether the inputs are being worked out after an edit.
    bool isPlanning() const { return (m_planJob != 0 && m_planJob != m_job) || m_pastes.isBusy(); }
    /// Whether Live has not yet shown the result of the last change.
    bool awaitsLiveResult() const { return isLive() && m_awaitsResult; }
    bool isSaving() const { return m_saves.isBusy(); }
    /// Of long work that is under way.
    const WorkProgress &progress() const { return m_progress; }
    /// How the last command ended.
    const Outcome &outcome() const { return m_outcome; }
    const BuildResultPtr &lastBuild() const { return m_lastBuild; }
    /// The kernels of the last good build or paste, and the chosen one among them or the script's stand-in; or null.
    const Signatures *program() const { return m_goodBuild ? &m_goodBuild->program : nullptr; }
    const KernelInfo *kernel() const;
    const PlanPtr &plan() const { return m_plan; }
    /// Null unless the plan is that of the document as it is now.
    const Plan *currentPlan() const;
    /// Of the file that the awaited plan is reading, if that takes long; otherwise null.
    const InputPreview *preview() const { return m_preview ? &*m_preview : nullptr; }
    const RunResultPtr &result() const { return m_result; }
    const SampleHistory &history() const { return m_history; }
    const std::optional<Sample> &lastSample() const { return m_lastSample; }
    Clock clock() const { return m_clock; }
    const Timeline &timeline() const { return m_timeline; }

    /// Those of the last build, as they were when last looked at.
    const HeaderStamps &headersOnDisk() const { return m_headersOnDisk; }
    void lookAtHeaders();

    /// Whether the source, a header or the options have changed since the last build.
    bool isBuildStale() const;
    /// Whether anything has changed since the last result, or a later run has failed.
    bool isResultStale() const;

signals:
    void devicesChanged();
    void buildChanged();
    void planChanged();
    void previewChanged();
    void resultChanged();
    void historyChanged();
    void launched();
    void measured(const kernelpad::Measurement &measurement);
    void replayFailed(const kernelpad::Outcome &outcome);
    void printed(const kernelpad::PrintedText &text);
    /// The activity, the outcome or what is stale has changed.
    void statusChanged();
    void commandEnded(const kernelpad::Outcome &outcome);
    /// A good outcome has notes about what would not read back the same.
    void bufferSaved(const std::filesystem::path &path, const kernelpad::Outcome &outcome);

private:
    enum class Goal { None, Build, Run, Live, Study };
    void connectProgress();
    void start(Goal goal, std::uint64_t stepLimit = Script::noLimit);
    void updateStandIn();
    void followSignatures(const std::string &source);
    void startBuild();
    void startLaunch();
    void startStudy();
    bool needsNoBuild() const;
    void adoptSim();
    void stopRunning();

    void replan();
    void dropObsoletePlan();
    void releaseLargeResult();
    void forgetTimes();
    JobRequest requestFor(const std::string &source) const;
    void setActivity(Activity activity);
    void end(const Outcome &outcome);

    void onReplaced();
    void onSetupChanged();
    void onDevicesListed(const std::vector<PlatformInfo> &platforms);
    void replacePlatforms(const std::string &launcher, const std::vector<PlatformInfo> &platforms);
    void onStage(Stage stage);
    void onBuilt(const BuildResultPtr &result);
    void onDescribed(const BuildResultPtr &result);
    void onSampled(const SampleBatch &batch);
    void onFinished(JobId job, const Outcome &outcome);

    Document m_document;
    Engine m_engine{Engine::Spare::KeptWarm};
    TimeLimits m_limits;
    std::vector<PlatformInfo> m_platforms;
    std::optional<DeviceInfo> m_device;
    std::string m_wantedDevice;

    Goal m_goal = Goal::None;
    std::optional<Study> m_study;
    std::function<void(JobRequest &)> m_prepareStudy;
    Activity m_activity = Activity::Idle;
    Outcome m_outcome;
    JobId m_job = 0;       ///< The one for the current goal. What any other reports is ignored.
    JobId m_planJob = 0;   ///< The one whose plan is awaited.
    JobId m_checkJob = 0;  ///< The latest check, which tells what it has covered even after it was stopped.
    JobId m_replayJob = 0; ///< Beside that check.
    SaveQueue m_saves{m_engine};
    RunChecker m_runChecker{m_engine};
    AheadBuild m_ahead{m_engine};
    PasteWatcher m_pastes{m_document, m_engine};
    std::vector<Diagnostic> m_jobNotes;
    WorkProgress m_progress;
    std::optional<InputPreview> m_preview;
    bool m_awaitsResult = false;
    bool m_jobLaunches = false;
    JobRequest m_request;  ///< Of that job.
    Setup m_launchedSetup; ///< As in the document, which may leave the kernel unnamed.

    BuildResultPtr m_lastBuild;
    BuildResultPtr m_goodBuild;
    JobRequest m_built; ///< The request behind the last build.
    HeaderStamps m_headersOnDisk;
    HeaderStamps m_ranHeaders;
    ArgumentMigration m_migration;
    KernelInfo m_standIn;
    std::uint64_t m_stepLimit = Script::noLimit;
    std::uint64_t m_scriptSteps = 0;
    std::string m_followedSource; ///< What the setup was last carried over to.
    PlanPtr m_plan;
    bool m_planIsCurrent = false;
    RunResultPtr m_result;
    std::optional<JobRequest> m_ran; ///< The request behind the result, unless a later run has failed.
    Feedback m_feedback;
    SampleHistory m_history;
    std::optional<Sample> m_lastSample;
    Timeline m_timeline;
    std::string m_historyIdentity;
    Clock m_clock = Clock::Device;
};

} // namespace kernelpad
