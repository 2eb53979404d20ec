#pragma once

#include "ui/widgets/Divider.h"

#include <map>

class QActionGroup;
class QStackedWidget;
class QTabWidget;

namespace kernelpad {

/// What the user is doing. Each workspace shows only the panels for that.
enum class Workspace { Write, Debug, Optimise, Lab };

/// The column beside the editor: the workspace's settings and tools above, and its results below.
class Workspaces : public QWidget
{
    Q_OBJECT

public:
    /// `charts` are the results of Optimise, and `outputs` those of the other workspaces.
    Workspaces(QTabWidget *outputs, QTabWidget *charts, QWidget *parent = nullptr);

    /// Adds a panel to the upper tabs of these workspaces. Each workspace starts on the first panel that was added to
    /// it.
    void addTool(QWidget *panel, const QString &title, const QList<Workspace> &workspaces);
    /// The actions that switch to each workspace. The current workspace's action is checked.
    QList<QAction *> switches() const;

    Workspace current() const { return m_current; }
    void setCurrent(Workspace workspace);
    /// Brings a panel forward. It goes to another workspace only if the current one lacks the panel.
    void reveal(QWidget *panel);
    /// Hides the upper tabs so that the results fill the column, or shows those tabs again.
    void setResultsEnlarged(bool isEnlarged);
    void resetDividers();

signals:
    /// A tool has been brought forward, or the workspace has changed, so the results are enlarged no longer.
    void toolsWanted();
    /// Asks the window to make this column visible.
    void wanted();

private:
    void addSwitch(Workspace workspace, const QString &text, const char *icon, const QString &help);

    QTabWidget *m_tools;
    QTabWidget *m_outputs;
    QTabWidget *m_charts;
    QStackedWidget *m_results;
    Divider *m_divider;
    QActionGroup *m_switches;
    Workspace m_current = Workspace::Write;
    std::map<const QWidget *, QList<Workspace>> m_homes; ///< The workspaces that have each tool.
    std::map<Workspace, QWidget *> m_lastTools;
};

} // namespace kernelpad
