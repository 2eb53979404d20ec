#pragma once

#include "core/project/Project.h"

#include <QTimer>

namespace kernelpad {

class LabRunner;
class AppState;

/// Decides when to build ahead: in a pause after an edit of the code, while nothing else is going on.
class PauseBuilder : public QObject
{
    Q_OBJECT

public:
    PauseBuilder(AppState &state, const LabRunner &labs, QObject *parent);

    void setEnabled(bool isEnabled);
    /// Sets whether the kernel is run after each of these builds that succeeds.
    void setRuns(bool runs) { m_runs = runs; }
    /// Whether a build is under way, or will be tried when the pause is over.
    bool isPending() const;

private:
    using Code = std::tuple<std::string, std::string, decltype(Project::headers)>;

    Code code() const;
    bool isQuiet() const;
    void onStatusChanged();
    void build();
    void onEnded(bool succeeded);

    AppState &m_state;
    const LabRunner &m_labs;
    QTimer m_pause;
    /// The code as it was opened, or as it was last given to the driver. Code whose build failed or was stopped is not
    /// tried again.
    Code m_tried;
    bool m_isEnabled = true;
    bool m_runs = false;
    bool m_wasIdle = true;
};

} // namespace kernelpad
