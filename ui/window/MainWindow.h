#pragma once

#include "ui/panels/devices/Remotes.h"
#include "ui/state/Autosave.h"
#include "ui/state/Inspector.h"
#include "ui/widgets/TabOrder.h"

#include <QMainWindow>

class QTabWidget;

namespace kernelpad {

class Actions;
class ArgumentsPage;
class Banner;
class BufferPanel;
class BuildLogPanel;
class ChartTabs;
class EditorPane;
class FileCommands;
class InspectorLinks;
class InspectorPanel;
class LabCommands;
class PrintfPanel;
class Workspaces;

/// Arranges the editor and the workspaces, and brings a panel forward when it has something new to show.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    explicit MainWindow(QWidget *parent = nullptr);
    ~MainWindow() override;

    /// Opens `file`, or runs the first example if there is none. `device` and `remotes` are the values of `--device`
    /// and `--remote`.
    void start(const std::filesystem::path &file = {}, const std::string &device = {},
               const std::vector<std::string> &remotes = {});
    /// Shows the first-start banner. It is called when the program starts without a file.
    void welcome();
    AppState &state() { return m_state; }
    MeasurementStore &measurements() { return m_measurements; }
    Remotes &remotes() { return m_remotes; }

protected:
    void closeEvent(QCloseEvent *event) override;
    bool focusNextPrevChild(bool isNext) override { return focusNeighbour(*this, isNext); }

private:
    void arrangePanels();
    void connectEnlarging();
    void connectPanels();
    void connectBuffers();
    void connectCharts();
    /// Links the advice and the machine code with the lines of the source.
    void connectSourceLinks();
    void connectInspector();
    void takeDrop(const std::filesystem::path &path, QPoint position);
    void askToTrust(const Outcome &refusal);
    void showOutcome(const Outcome &outcome);

    AppState m_state;
    MeasurementStore m_measurements{m_state};
    Inspector m_inspector{m_measurements};
    Remotes m_remotes{m_state};
    Autosave m_autosave{m_state.document()};
    EditorPane *m_editor;
    Banner *m_fileBanner;
    Banner *m_runBanner;
    ArgumentsPage *m_arguments;
    BufferPanel *m_buffers;
    BuildLogPanel *m_buildLog;
    PrintfPanel *m_printf;
    QTabWidget *m_outputTabs;
    ChartTabs *m_chartTabs;
    Workspaces *m_workspaces;
    InspectorPanel *m_inspectorPanel;
    InspectorLinks *m_links;
    FileCommands *m_files;
    LabCommands *m_labs;
    Actions *m_actions;
};

} // namespace kernelpad
