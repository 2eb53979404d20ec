#pragma once

#include "core/engine/Engine.h"
#include "ui/state/AheadBuild.h"
#include "ui/state/PasteWatcher.h"
#include "ui/state/PythonTrust.h"
#include "ui/state/ResultStore.h"
#include "ui/state/RunChecker.h"
#include "ui/state/SignatureFollower.h"
#include "ui/state/Study.h"

namespace kernelpad {

/// Turns the user's commands and edits into the engine's jobs, and puts what they produce into the ResultStore.
///
/// One command is under way at a time, and a new one supersedes it. A command passes through these phases:
///
///     Idle ──▶ Listing ──▶ Building ──▶ Working ──▶ Idle
///
/// Listing is skipped once a device is known. The Build command ends after Building, and so does any command that
/// fails there. Building is a phase of its own because a changed signature may change the values that Working uses.
class JobController : public QObject
{
    Q_OBJECT

public:
    /// What the status line shows.
    enum class Activity { Idle, Listing, Building, Filling, Running, Live };
    /// Makes a feature's job for the launch as it is after the build. It may throw.
    using JobMaker = std::function<FeatureJob(const LaunchRequest &)>;

    JobController(Document &document, DeviceList &devices, ResultStore &results, Engine &engine);

    TimeLimits limits() const { return m_limits; }
    void setLimits(TimeLimits limits) { m_limits = limits; }

    /// Lists the devices, and passes `wanted` to DeviceList::prefer().
    void listDevices(const std::string &wanted = {});
    void build() { start({isLive() ? Goal::Live : Goal::Build}); }
    void run() { start({isLive() ? Goal::Live : Goal::Run}); }
    void setLive(bool live) { live ? start({Goal::Live}) : stopCommand(); }
    /// Gives the last command again, once what stood in its way is gone.
    void retry() { start(m_lastCommand); }
    /// Forgets what earlier runs have fed back, and runs.
    void restart();
    /// Runs the script only up to `step`, to show its buffers as they are then.
    void runToStep(std::uint64_t step);
    /// Without `needsBuild`, the job starts even if the source does not build on the chosen device.
    void study(Study study, JobMaker makeJob, bool needsBuild = true);
    /// Replays a work-item without stopping the check that is running. The result arrives through measured().
    void replayBesideCheck(const JobMaker &makeJob);
    /// Replaces the source and the setup with those of `project`, and builds. Both replacements can be undone.
    void restore(const Project &project);
    void stop();

    /// Compiles ahead of the next command, unless one is under way. No table, value or result changes.
    void buildAhead();
    AheadBuild &ahead() { return m_ahead; }
    RunChecker &runChecker() { return m_runChecker; }
    const RunChecker &runChecker() const { return m_runChecker; }

    Activity activity() const { return m_activity; }
    bool isLive() const { return m_command.goal == Goal::Live; }
    /// Whether the inputs are being worked out after an edit.
    bool isPlanning() const { return (m_planJob != 0 && m_planJob != m_job) || m_pastes.isBusy(); }
    /// Whether Live has not yet shown the result of the last change.
    bool awaitsLiveResult() const { return isLive() && m_awaitsResult; }
    bool showsStep() const { return m_request.stepLimit != Script::noLimit; }
    bool isReplayingBesideCheck() const { return m_replayJob != 0; }
    /// The study that is running and the study that the last command ran. Each is unset if its command is not a study.
    std::optional<Study> runningStudy() const { return m_command.goal == Goal::Study ? m_study : std::nullopt; }
    std::optional<Study> lastStudy() const { return m_study; }
    /// How the last command ended.
    const Outcome &outcome() const { return m_outcome; }
    /// The progress of a long job.
    const WorkProgress &progress() const { return m_progress; }
    void showProgress(const WorkProgress &progress);

signals:
    /// The activity, the progress or the outcome has changed.
    void changed();
    void launched();
    void printed(const kernelpad::PrintedText &text);
    void measured(const kernelpad::FeatureResult &result);
    void replayFailed(const kernelpad::Outcome &outcome);
    void commandEnded(const kernelpad::Outcome &outcome);
    /// The user has pressed Stop.
    void stopWanted();

private:
    enum class Phase { Idle, Listing, Building, Working };
    enum class Goal { None, Build, Run, Live, Study };
    struct Command
    {
        Goal goal = Goal::None;
        std::uint64_t stepLimit = Script::noLimit;
        JobMaker makeJob; ///< Set only if the goal is Study.
        bool needsBuild = true;

        bool runs() const { return goal == Goal::Run || goal == Goal::Live; }
    };

    void connectEngine();
    void connectPlans();

    void start(Command command);
    void enter(Phase phase, JobId job, Activity activity);
    void startBuilding();
    void relaunchLive();
    LaunchRequest beginLaunch();
    void startStudy();
    bool needsNoBuild() const;
    void stopCommand();
    void end(const Outcome &outcome);

    LaunchRequest requestFor(const std::string &source) const;
    void replan();
    void dropObsoletePlan();
    void nameArguments();

    void onReplaced();
    void onSetupChanged();
    void onDescribed(const BuildResultPtr &result);
    void onStage(Stage stage);
    void onBuilt(const BuildResultPtr &build);
    void onRan(const RunResultPtr &result);
    void onFinished(JobId job, const Outcome &outcome);
    void onCommandJobFinished(const Outcome &outcome);

    Document &m_document;
    DeviceList &m_devices;
    ResultStore &m_results;
    Engine &m_engine;
    RunChecker m_runChecker{m_engine};
    AheadBuild m_ahead{m_engine};
    PasteWatcher m_pastes{m_document, m_engine};
    SignatureFollower m_signatures{m_document};
    PythonTrust m_python{m_document};
    TimeLimits m_limits;

    Command m_command;
    Command m_lastCommand;
    Phase m_phase = Phase::Idle;
    Activity m_activity = Activity::Idle;
    std::optional<Study> m_study;
    Outcome m_outcome;
    std::vector<Diagnostic> m_notes;
    WorkProgress m_progress;

    JobId m_job = 0;         ///< The command's job. Reports from superseded jobs are ignored.
    JobId m_planJob = 0;     ///< The job whose plan is awaited.
    JobId m_checkJob = 0;    ///< The latest check, which reports its coverage even after it has been stopped.
    JobId m_replayJob = 0;   ///< The replay that runs alongside that check.
    LaunchRequest m_request; ///< The request of the command's job.
    Setup m_launchedSetup;   ///< The launch's setup as the document had it, which may leave the kernel unnamed.
    Feedback m_feedback;
    bool m_awaitsResult = false;
};

} // namespace kernelpad
