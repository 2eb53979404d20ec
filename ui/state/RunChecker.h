#pragma once

#include "core/engine/Engine.h"
#include "core/features/check/QuickChecker.h"

namespace kernelpad {

/// Runs the quick check that follows each run. The check is not a command: the window counts as idle while it runs, and
/// any command stops it.
class RunChecker : public QObject
{
    Q_OBJECT

public:
    explicit RunChecker(Engine &engine);

    bool isEnabled() const { return m_isEnabled; }
    /// The choice is saved in the settings.
    void setEnabled(bool isEnabled);
    void setModel(const MemoryModel &model) { m_model = model; }

    /// Called for each command. Returns the observer to attach to its run, or null if the run is not to be checked.
    std::shared_ptr<RunObserver> prepare(bool canBeChecked);
    /// Records a launch, with the setup as the document has it. `live` is the launch's job in Live, where that job runs
    /// the check itself; otherwise it is 0.
    void follow(const Project &project, const Setup &setup, JobId live);
    /// Starts the check. Call it once the launch given to follow() has ended.
    void start();
    void stop();
    void forget();

    bool isBusy() const { return m_job != 0; }
    const WorkProgress &progress() const { return m_progress; }
    /// The quick check of the last launch, once that check has ended.
    const std::optional<RunCheck> &result() const { return m_result; }
    const Project &project() const { return m_project; }

signals:
    /// isBusy(), isEnabled() or the progress has changed.
    void changed();
    void checked(const kernelpad::RunCheck &check);

private:
    Engine &m_engine;
    bool m_isEnabled;
    MemoryModel m_model;
    std::shared_ptr<QuickCheckCache> m_cache = std::make_shared<QuickCheckCache>();
    std::shared_ptr<QuickChecker> m_checker; ///< The checker of the last run, kept until its check starts.
    Project m_project;
    JobId m_job = 0;
    WorkProgress m_progress;
    std::optional<RunCheck> m_result;
};

} // namespace kernelpad
