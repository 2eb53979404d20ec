#pragma once

#include "ui/panels/devices/Remotes.h"
#include "ui/state/Autosave.h"
#include "ui/state/Inspector.h"
#include "ui/widgets/TabOrder.h"

#include <QMainWindow>

class QSplitter;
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

/// Arranges the panels, and brings forward the one that has news.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    explicit MainWindow(QWidget *parent = nullptr);
    ~MainWindow() override;

    /// Opens `file`, or runs the first example if there is none. The others are as for `--device` and `--remote`.
    void start(const std::filesystem::path &file = {}, const std::string &device = {},
               const std::vector<std::string> &remotes = {});
    /// For a start without a file.
    void welcome();
    AppState &state() { return m_state; }
    MeasurementStore &measurements() { return m_measurements; }
    Remotes &remotes() { return m_remotes; }

protected:
    void closeEvent(QCloseEvent *event) override;
    bool focusNextPrevChild(bool isNext) override { return focusNeighbour(*this, isNext); }

private:
    void arrangePanels();
    void connectPanels();
    void connectBuffers();
    void connectCharts();
    void connectInspector();
    /// The inspector and the labs take their place.
    bool coversCharts() const;
    void makeRoomForCharts();
    void takeDrop(const std::filesystem::path &path, QPoint position);
    void showOutcome(const Outcome &outcome);

    AppState m_state;
    MeasurementStore m_measurements{m_state};
    Inspector m_inspector{m_measurements};
    Remotes m_remotes{m_state};
    Autosave m_autosave{m_state.document()};
    Banner *m_fileBanner;
    Banner *m_runBanner;
    EditorPane *m_editor;
    ArgumentsPage *m_arguments;
    BufferPanel *m_buffers;
    BuildLogPanel *m_buildLog;
    PrintfPanel *m_printf;
    QTabWidget *m_inputTabs;
    QTabWidget *m_outputTabs;
    ChartTabs *m_chartTabs;
    InspectorPanel *m_inspectorPanel;
    InspectorLinks *m_links;
    FileCommands *m_files;
    LabCommands *m_labs;
    Actions *m_actions;
    QSplitter *m_sourceAndBuffers = nullptr;
    QList<int> m_usualHeights;  ///< Of those two, while the buffers are enlarged.
    bool m_hasMadeRoom = false; ///< For a picture, which happens once.
};

} // namespace kernelpad
