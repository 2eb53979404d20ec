#pragma once

#include "core/features/export/ExportRequest.h"

#include <QObject>

namespace kernelpad {

class Banner;
struct Outcome;
class AppState;

/// The commands that turn a launch into host code: a host script, or an exported program.
class HostCommands : public QObject
{
    Q_OBJECT

public:
    /// The commands' outcomes are shown on `banner`.
    HostCommands(AppState &state, Banner &banner, QWidget *window);

    /// Builds first, if the source has changed.
    void turnIntoScript();
    /// Returns from the script to a single launch. Only the buffers whose names match the kernel's arguments are kept.
    /// The script's file is not deleted.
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
