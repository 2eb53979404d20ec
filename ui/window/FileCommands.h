#pragma once

#include "core/base/JobLane.h"
#include "core/project/Project.h"

#include <QObject>

class QMenu;

namespace kernelpad {

class Banner;
class AppState;

/// The New, Open and Save commands and the recent files. They ask the user before any work would be lost.
class FileCommands : public QObject
{
    Q_OBJECT

public:
    /// Failures are shown on `banner`.
    FileCommands(AppState &state, Banner &banner, QWidget *window);

    void createNew();
    /// Of several files, each further one gets a window of its own.
    void open(bool keepsThisProject = false);
    /// Opens a file and builds it, but never runs it. If the file cannot be opened, the current project stays.
    bool openPath(const std::filesystem::path &path);
    void openExample(const Project &example);
    bool save();
    bool saveAs();
    /// Asks whether to save any unsaved work. Returns false if the current project must stay open.
    bool confirmDiscard();
    void fillRecentMenu(QMenu &menu);

signals:
    void saved(const QString &message);
    /// openPath() was given a lab.
    void labWanted(const std::filesystem::path &path);

private:
    void openPack(const std::filesystem::path &pack);
    bool saveTo(const std::filesystem::path &path);
    bool confirmOverwrite(const std::filesystem::path &path);
    QString startFolder() const;

    AppState &m_state;
    Banner &m_banner;
    QWidget *m_window;
    JobLane m_unpacker;
};

} // namespace kernelpad
