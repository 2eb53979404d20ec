#pragma once

#include <QObject>

#include <filesystem>

namespace kernelpad {

class AppState;
class Banner;
class MeasurementStore;

/// The commands that pass a project on to someone else: as a pack, or as a report.
class ShareCommands : public QObject
{
    Q_OBJECT

public:
    /// The commands' outcomes are shown on `banner`.
    ShareCommands(AppState &state, const MeasurementStore &measurements, Banner &banner, QWidget *window);

    void askToPack();
    void askToReport();

private:
    /// Returns an empty path if the user cancels.
    std::filesystem::path askForFile(const QString &title, const QString &kind, const char *ending);

    AppState &m_state;
    const MeasurementStore &m_measurements;
    Banner &m_banner;
    QWidget *m_window;
    std::filesystem::path m_file; ///< What the last command writes.
};

} // namespace kernelpad
