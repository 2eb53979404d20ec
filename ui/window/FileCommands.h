#pragma once

#include "core/project/Project.h"

#include <QObject>

class QMenu;

namespace kernelpad {

class Banner;
class AppState;

/// New, open, save and the recent files, with the questions that keep work from being lost.
class FileCommands : public QObject
{
    Q_OBJECT

public:
    /// Failures are told on `banner`.
    FileCommands(AppState &state, Banner &banner, QWidget *window);

    void createNew();
    void open();
    /// Builds, but never runs, what it opens. If that fails, the current project stays.
    bool openPath(const std::filesystem::path &path);
    void openExample(const Project &example);
    bool save();
    bool saveAs();
    /// Asks about unsaved work. False if the user wants to stay.
    bool confirmDiscard();
    void fillRecentMenu(QMenu &menu);

signals:
    void saved(const QString &message);
    /// openPath() was given a lab.
    void labWanted(const std::filesystem::path &path);

private:
    bool saveTo(const std::filesystem::path &path);
    bool confirmOverwrite(const std::filesystem::path &path);
    QString startFolder() const;

    AppState &m_state;
    Banner &m_banner;
    QWidget *m_window;
};

} // namespace kernelpad
