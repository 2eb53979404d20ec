#pragma once

#include "core/features/advise/Advice.h"
#include "core/features/check/CheckRequest.h"
#include "core/features/check/Replay.h"
#include "core/features/tune/Tuning.h"
#include "ui/state/AppState.h"
#include "ui/state/HistoryStore.h"

namespace kernelpad {

/// Starts the jobs that measure, and keeps what they find: the latest result of each, and the project's versions.
class MeasurementStore : public QObject
{
    Q_OBJECT

public:
    explicit MeasurementStore(AppState &state, QObject *parent = nullptr);

    AppState &state() const { return m_state; }

    /// Starts a study. With `isFresh`, a stopped sweep is not resumed, and stored ceilings are not reused.
    void start(Study study, bool isFresh = false);
    /// Starts a check or a replay.
    void inspect(Study study, const CheckOptions &options);
    /// Runs the tuner's search on a file of recorded results.
    void replaySweep(const std::filesystem::path &file);
    bool isRunning(Study study) const;

    /// The GPU that advice and compiled code are for, such as "sm_90"; empty for the chosen device.
    const std::string &target() const { return m_target; }
    void setTarget(const std::string &target);

    /// The latest result of each study. Each may be null or unset.
    const ProfilePtr &profile() const { return m_profile; }
    const ScalingPtr &scaling() const { return m_scaling; }
    const TuningPtr &tuning() const { return m_tuning; }
    const CompiledCodePtr &code() const { return m_code; }
    const AdvicePtr &advice() const { return m_advice; }
    const InspectionPtr &inspection() const { return m_inspection; }
    const ReplayPtr &replay() const { return m_replay; }
    const std::optional<Ceilings> &ceilings() const { return m_ceilings; }

    /// Whether the source, the values or the device have changed since that result.
    bool isStale(Study study) const;

    /// The text for the status line, once that study has ended.
    QString summaryOf(Study study) const;

    void apply(const Trial &trial);

    const History &history() const { return m_versions.history(); }
    /// Whether a large history is still being read or written.
    bool isHistoryBusy() const { return m_versions.isBusy(); }

    /// Whether a measurement is waiting for the history to be read or written.
    bool isWaiting() const { return m_waitingStudy.has_value(); }
    /// Pins a version as the baseline. Version 0 removes the baseline.
    void pin(int version);
    void restore(int version);
    /// Throws if the version cannot have that name.
    void rename(int version, const std::string &name);

signals:
    void started(kernelpad::Study study);
    void changed(kernelpad::Study study);
    void historyChanged();
    void targetChanged();
    void warned(const QString &message);

private:
    struct Subject
    {
        std::string source;
        Setup setup;
        std::optional<DeviceInfo> device;
        std::map<std::filesystem::path, std::string> headers;
        HeaderStamps headersOnDisk;
        std::string files;
        std::string target;
    };

    FeatureJob measuringJob(Study study, const LaunchRequest &launch, bool isFresh) const;
    /// Forgets the study's last result, and records the source, the setup and the device for the next one.
    void prepare(Study study, const LaunchRequest &request);
    /// Stores the result and returns its study. Returns nothing if this class does not keep that kind of result.
    std::optional<Study> keep(const FeatureResult &result);
    /// Notes the state of the data files that the study reads, unless that is known already.
    void adoptDataFiles(Study study);
    void take(const FeatureResult &result);
    /// Makes the quick check the current inspection, unless a Check of the same launch has covered more.
    void takeRunCheck(const RunCheck &check);
    /// Gives the profile the counts of a check of the same launch.
    void applyCounts();
    /// Passes on what the advice has found out on its way.
    void shareAdvice();
    void onEnded(const Outcome &outcome);
    void onReplaced();
    void followSave();
    void recallCeilings();
    void onHistoryChanged();
    void stopWaiting();

    AppState &m_state;
    std::map<Study, Subject> m_subjects;
    ProfilePtr m_profile;
    ScalingPtr m_scaling;
    TuningPtr m_tuning;
    CompiledCodePtr m_code;
    AdvicePtr m_advice;
    std::string m_target;
    InspectionPtr m_inspection;
    ReplayPtr m_replay;
    std::optional<Ceilings> m_ceilings;

    HistoryStore m_versions;
    /// The study that waits for the history, which holds the versions to compare it with.
    std::optional<Study> m_waitingStudy;
    std::string m_ladder; ///< The ladder that the open example is a step of.
};

} // namespace kernelpad
