#pragma once

#include "core/features/export/ExportRequest.h"

#include <QObject>

namespace kernelpad {

class Banner;
struct Outcome;
class AppState;

/// The two ways from a launch to host code: a script, and an exported program.
class HostCommands : public QObject
{
    Q_OBJECT

public:
    /// How they have ended is told on `banner`.
    HostCommands(AppState &state, Banner &banner, QWidget *window);

    /// Builds first, if the source has changed.
    void turnIntoScript();
    /// Keeps the buffers that the kernel takes by their names. The script's file stays where it is.
    void dropScript();
    void askToExport();

private:
    void writeScript();
    void onEnded(const Outcome &outcome);

    AppState &m_state;
    Banner &m_banner;
    QWidget *m_window;
    bool m_awaitsPlan = false;
    ExportOptions m_export; ///< The options of the last export.
};

} // namespace kernelpad
