#pragma once

#include "core/engine/Engine.h"
#include "core/features/labs/Grading.h"

namespace kernelpad {

/// Runs lab jobs, one at a time. It has its own engine, so that no edit or run in the window supersedes a lab job.
class LabRunner : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    void start(LabRequest request);
    void stop();
    /// Stops the job and drops its results, without emitting ended().
    void forget();

    bool isBusy() const { return m_job != 0; }
    const WorkProgress &progress() const { return m_progress; }
    /// The latest job's gradebook, which may be incomplete, or null.
    const GradebookPtr &gradebook() const { return m_gradebook; }

signals:
    void changed();
    void ended(const kernelpad::Outcome &outcome);

private:
    void makeEngine();

    std::optional<Engine> m_engine; ///< Created on first use, since most users never need its threads.
    JobId m_job = 0;
    WorkProgress m_progress;
    GradebookPtr m_gradebook;
};

} // namespace kernelpad
