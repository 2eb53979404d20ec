#pragma once

#include "core/engine/Engine.h"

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

    /// For the build and the launch of a run. A script that is only run up to a step is not checked.
    void prepare(JobRequest &request) const;
    /// Takes note of a launch, with the setup as the document has it. `live` is its job if that checks by itself.
    void follow(const JobRequest &request, const Setup &setup, JobId live);
    /// Once that launch has ended.
    void start();
    void stop();
    void forget();

    bool isBusy() const { return m_job != 0; }
    const WorkProgress &progress() const { return m_progress; }
    /// Of the last launch, once it is there.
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
    bool m_isWanted = false; ///< For the last launch.
    Project m_project;
    JobId m_job = 0;
    WorkProgress m_progress;
    std::optional<RunCheck> m_result;
};

} // namespace kernelpad
