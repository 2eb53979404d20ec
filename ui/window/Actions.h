#pragma once

#include <QObject>

class QAction;
class QMainWindow;
class QMenu;
class QToolBar;

namespace kernelpad {

class Banner;
class BufferPanel;
class BuildLogPanel;
class ChartTabs;
class EditorPane;
class FileCommands;
class HostCommands;
class InspectorLinks;
class LabCommands;
class MeasurementStore;
class Remotes;
class AppState;

/// Every command of the window: its menus, its toolbar, its shortcuts, and when each can be used.
class Actions : public QObject
{
    Q_OBJECT

public:
    struct Targets
    {
        AppState &state;
        FileCommands &files;
        HostCommands &host;
        EditorPane &editor;
        BufferPanel &buffers;
        BuildLogPanel &buildLog;
        MeasurementStore &measurements;
        ChartTabs &charts;
        InspectorLinks &inspector;
        LabCommands &labs;
        Remotes &remotes;
        Banner &banner;
    };

    Actions(QMainWindow &window, Targets targets);

    QAction *enlargeAction() const { return m_enlarge; }
    QAction *enlargeChartsAction() const { return m_enlargeCharts; }
    QAction *enlargeSourceAction() const { return m_enlargeSource; }
    /// Adds the actions that switch workspaces to the View menu, and to a toolbar at the window's left edge.
    void addWorkspaces(const QList<QAction *> &switches);
    /// Adds an entry to the View menu. The first ten entries get Alt and a digit as their shortcuts.
    void addPanel(const QString &title, const std::function<void()> &show);

signals:
    void usualLayoutWanted();
    void buffersWanted();

private:
    QAction *add(QMenu *menu, const QString &text, const QList<QKeySequence> &keys,
                 const std::function<void()> &command);
    void makeFileMenu();
    void makeEditMenu();
    void makeViewMenu();
    void addBufferViews();
    void makeRunMenu();
    void makeMeasureMenu();
    void makeInspectMenu();
    void makeGalleryMenu();
    bool isEditingSource() const;
    void refresh();

    QMainWindow &m_window;
    Targets m_targets;
    QMenu *m_viewMenu = nullptr;
    QMenu *m_panelMenu = nullptr;
    QAction *m_undo = nullptr;
    QAction *m_redo = nullptr;
    QAction *m_live = nullptr;
    QAction *m_stop = nullptr;
    QAction *m_restart = nullptr;
    QAction *m_reset = nullptr;
    QAction *m_turnIntoScript = nullptr;
    QAction *m_dropScript = nullptr;
    QAction *m_enlarge = nullptr;
    QAction *m_enlargeCharts = nullptr;
    QAction *m_enlargeSource = nullptr;
    QToolBar *m_toolBar = nullptr;
    QAction *m_run = nullptr;
    QList<QAction *> m_faults;
};

} // namespace kernelpad
