#pragma once

#include "core/engine/Engine.h"
#include "core/features/check/QuickChecker.h"

namespace kernelpad {

/// The quick check that follows each run. It is no command: the window is idle meanwhile, and any command ends it.
class RunChecker : public QObject
{
    Q_OBJECT

public:
    explicit RunChecker(Engine &engine);

    bool isEnabled() const { return m_isEnabled; }
    /// It is remembered for the next start.
    void setEnabled(bool isEnabled);
    void setModel(const MemoryModel &model) { m_model = model; }

    /// For each command. Returns the observer to give its run, or null if it is not to be checked.
    std::shared_ptr<RunObserver> prepare(bool canBeChecked);
    /// Takes note of a launch, with the setup as the document has it. `live` is its job if that checks by itself.
    void follow(const Project &project, const Setup &setup, JobId live);
    /// Once that launch has ended.
    void start();
    void stop();
    void forget();

    bool isBusy() const { return m_job != 0; }
    const WorkProgress &progress() const { return m_progress; }
    /// The quick check of the last launch, once that check has ended.
    const std::optional<RunCheck> &result() const { return m_result; }
    const Project &project() const { return m_project; }

signals:
    /// Whether it is busy, or its progress.
    void changed();
    void checked(const kernelpad::RunCheck &check);

private:
    Engine &m_engine;
    bool m_isEnabled;
    MemoryModel m_model;
    std::shared_ptr<QuickCheckCache> m_cache = std::make_shared<QuickCheckCache>();
    std::shared_ptr<QuickChecker> m_checker; ///< That of the last run, until its check starts.
    Project m_project;
    JobId m_job = 0;
    WorkProgress m_progress;
    std::optional<RunCheck> m_result;
};

} // namespace kernelpad
