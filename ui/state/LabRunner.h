#pragma once

#include "core/engine/Engine.h"
#include "core/features/labs/Grading.h"

namespace kernelpad {

/// Runs one job on a lab at a time. It has an engine of its own, so that no edit or run in the window supersedes that.
class LabRunner : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    void start(LabRequest request);
    void stop();
    /// Stops, and drops the results, with no ended().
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

    std::optional<Engine> m_engine; ///< Most users never need its threads.
    JobId m_job = 0;
    WorkProgress m_progress;
    GradebookPtr m_gradebook;
};

} // namespace kernelpad
