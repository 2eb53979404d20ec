#include "ui/window/Actions.h"

#include "ui/panels/advise/AdvicePanel.h"
#include "ui/panels/buffers/BufferPanel.h"
#include "ui/panels/capture/CaptureDialog.h"
#include "ui/panels/devices/DevicePicker.h"
#include "ui/panels/devices/Remotes.h"
#include "ui/panels/devices/RemotesDialog.h"
#include "ui/panels/editor/CodeEditor.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/panels/editor/FindBar.h"
#include "ui/panels/measure/HistoryPanel.h"
#include "ui/panels/output/BuildLogPanel.h"
#include "ui/panels/tune/TuningPanel.h"
#include "ui/state/AppState.h"
#include "ui/state/Gallery.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/ShownLanguage.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"
#include "ui/window/ChartTabs.h"
#include "ui/window/CodeCommands.h"
#include "ui/window/Dialogs.h"
#include "ui/window/FileCommands.h"
#include "ui/window/HostCommands.h"
#include "ui/window/InspectorLinks.h"
#include "ui/window/LabCommands.h"
#include "ui/window/ProjectorMode.h"
#include "ui/window/ShareCommands.h"
#include "ui/window/ThemeMenu.h"
#include "ui/window/Workspaces.h"

#include <QApplication>
#include <QFileDialog>
#include <QLayout>
#include <QMainWindow>
#include <QMenuBar>
#include <QToolBar>

namespace kernelpad {
namespace {

/// Editors, fields and tables all have these slots.
void callOnFocus(const char *slot)
{
    QWidget *widget = QApplication::focusWidget();
    if (widget && widget->metaObject()->indexOfMethod(QByteArray(slot).append("()").constData()) >= 0)
        QMetaObject::invokeMethod(widget, slot);
}

} // namespace

Actions::Actions(QMainWindow &window, Targets targets)
    : QObject(&window)
    , m_window(window)
    , m_targets(targets)
{
    makeFileMenu();
    makeEditMenu();
    const auto *code = new CodeCommands(targets.state, targets.editor, targets.labs.course().runner(), window, this);
    window.menuBar()->addMenu(code->menu());
    makeViewMenu();
    makeRunMenu();
    makeMeasureMenu();
    makeInspectMenu();
    makeGalleryMenu();
    window.menuBar()->addMenu(targets.labs.menu());
    QMenu *help = window.menuBar()->addMenu(tr("&Help"));
    add(help, tr("&Values and Expressions"), {Qt::Key_F1}, [this] { showNotationHelp(&m_window); });
    add(help, tr("&About Kernelpad"), {}, [this] { showAbout(&m_window); });

    connect(&targets.state, &AppState::statusChanged, this, &Actions::refresh);
    connect(&targets.state.document().undoStack(), &QUndoStack::indexChanged, this, &Actions::refresh);
    connect(&targets.labs.course().runner(), &LabRunner::changed, this, &Actions::refresh);
    connect(&targets.measurements, &MeasurementStore::warned, this, &Actions::refresh);
    connect(qApp, &QApplication::focusChanged, this, &Actions::refresh);
    refresh();
}

QAction *Actions::add(QMenu *menu, const QString &text, const QList<QKeySequence> &keys,
                      const std::function<void()> &command)
{
    return addCommand(*menu, this, text, keys, command);
}

void Actions::makeFileMenu()
{
    FileCommands *files = &m_targets.files;
    QMenu *menu = m_window.menuBar()->addMenu(tr("&File"));
    add(menu, tr("&New"), {QKeySequence::New}, [files] { files->createNew(); });
    add(menu, tr("&Open…"), {QKeySequence::Open}, [files] { files->open(); });
    add(menu, tr("Open in a New &Window…"), {}, [files] { files->open(true); });
    QMenu *recent = menu->addMenu(tr("Open &Recent"));
    connect(recent, &QMenu::aboutToShow, files, [files, recent] { files->fillRecentMenu(*recent); });
    add(menu, tr("Capture a Program's &Kernels…"), {}, [this, files] {
        auto *dialog = new CaptureDialog(m_targets.state, environmentWithUsualScale(), &m_window);
        connect(dialog, &CaptureDialog::projectWanted, files, &FileCommands::openPath);
        dialog->show();
    });
    menu->addSeparator();
    add(menu, tr("&Save"), {QKeySequence::Save}, [files] { files->save(); });
    add(menu, tr("Save &As…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_S}, [files] { files->saveAs(); });
    add(menu, tr("Save &Buffer As…"), {}, [this] { m_targets.buffers.saveAs(); });
    add(menu, tr("Save &View as Picture…"), {}, [this] { m_targets.buffers.savePictureAs(); });
    menu->addMenu(m_targets.charts.saveMenu());
    add(menu, tr("&Export a Host Program…"), {}, [this] { m_targets.host.askToExport(); });
    auto *share = new ShareCommands(m_targets.state, m_targets.measurements, m_targets.banner, &m_window);
    add(menu, tr("Export a Repor&t…"), {}, [share] { share->askToReport(); });
    add(menu, tr("Pack into One &File…"), {}, [share] { share->askToPack(); });
    menu->addSeparator();
    add(menu, tr("&Quit"), {Qt::CTRL | Qt::Key_Q}, [this] { m_window.close(); });
}

void Actions::makeEditMenu()
{
    EditorPane *editor = &m_targets.editor;
    QUndoStack *stack = &m_targets.state.document().undoStack();
    QMenu *menu = m_window.menuBar()->addMenu(tr("&Edit"));
    m_undo = add(menu, {}, {QKeySequence::Undo},
                 [=, this] { isEditingSource() ? editor->current().undo() : stack->undo(); });
    m_redo = add(menu, {}, {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y},
                 [=, this] { isEditingSource() ? editor->current().redo() : stack->redo(); });
    menu->addSeparator();
    add(menu, tr("Cu&t"), {QKeySequence::Cut}, [] { callOnFocus("cut"); });
    add(menu, tr("&Copy"), {QKeySequence::Copy}, [] { callOnFocus("copy"); });
    add(menu, tr("&Paste"), {QKeySequence::Paste}, [] { callOnFocus("paste"); });
    add(menu, tr("Select &All"), {QKeySequence::SelectAll}, [] { callOnFocus("selectAll"); });
    menu->addSeparator();
    add(menu, tr("&Find…"), {QKeySequence::Find}, [editor] { editor->findBar().open(false); });
    add(menu, tr("Find &Next"), {Qt::Key_F3}, [editor] { editor->findBar().findNext(); });
    add(menu, tr("Find Pre&vious"), {Qt::SHIFT | Qt::Key_F3}, [editor] { editor->findBar().findNext(true); });
    add(menu, tr("R&eplace…"), {Qt::CTRL | Qt::Key_H}, [editor] { editor->findBar().open(true); });
    add(menu, tr("Toggle Co&mment"), {Qt::CTRL | Qt::Key_Slash}, [editor] { editor->current().toggleComment(); });
    add(menu, tr("Next &Build Message"), {Qt::Key_F8}, [this] { m_targets.buildLog.openNext(); });
    menu->addSeparator();
    menu->addMenu(m_targets.buffers.fillMenu());
    menu->addMenu(m_targets.buffers.expectMenu());
    m_reset = add(menu, tr("Reset Values to &Defaults"), {}, [this] { m_targets.state.document().resetValues(); });
}

void Actions::makeViewMenu()
{
    EditorPane *editor = &m_targets.editor;
    m_viewMenu = m_window.menuBar()->addMenu(tr("&View"));
    add(m_viewMenu, tr("Zoom &In"), {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal},
        [editor] { editor->current().zoomIn(); });
    add(m_viewMenu, tr("Zoom &Out"), {Qt::CTRL | Qt::Key_Minus}, [editor] { editor->current().zoomOut(); });
    add(m_viewMenu, tr("&Reset Zoom"), {Qt::CTRL | Qt::Key_0}, [editor] { editor->current().zoomTo(0); });

    m_viewMenu->addMenu(new ThemeMenu(&m_window));
    addProjectorMode(*m_viewMenu, m_window, m_targets.state.document(), m_targets.remotes, m_targets.banner);
    add(m_viewMenu, tr("Reset the &Layout"), {}, [this] { emit usualLayoutWanted(); });
    m_viewMenu->addSeparator();
    addBufferViews();
    m_enlargeCharts = add(m_viewMenu, tr("Enlarge the &Charts"), {Qt::CTRL | Qt::SHIFT | Qt::Key_E}, [] {});
    m_enlargeCharts->setIconText(tr("Enlarge"));
    m_enlargeCharts->setCheckable(true);
    m_enlargeSource = add(m_viewMenu, tr("Enlarge the &Source"), {Qt::CTRL | Qt::Key_J}, [] {});
    m_enlargeSource->setCheckable(true);
    m_viewMenu->addSeparator();
    m_panelMenu = m_viewMenu->addMenu(tr("Go to a &Panel"));
}

void Actions::addBufferViews()
{
    BufferPanel *buffers = &m_targets.buffers;
    const auto addView = [this](QMenu *menu, const QString &text, QKeyCombination keys,
                                const std::function<void()> &command) {
        return add(menu, text, {keys}, [this, command] {
            emit buffersWanted();
            command();
        });
    };
    QMenu *modes = m_viewMenu->addMenu(tr("&Buffer As"));
    for (int mode = 0;
         const QString &title : {tr("&Table"), tr("&Image"), tr("&Plot"), tr("&Histogram"), tr("&Layout")}) {
        addView(modes, title, Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + mode),
                [=] { buffers->setMode(static_cast<ViewMode>(mode)); });
        ++mode;
    }
    addView(m_viewMenu, tr("&Go to Index"), Qt::CTRL | Qt::Key_G, [buffers] { buffers->goToIndex(); });
    m_faults = {
        addView(m_viewMenu, tr("&First Wrong Cell"), Qt::Key_F7, [buffers] { buffers->showFault(false); }),
        addView(m_viewMenu, tr("&Worst Cell"), Qt::SHIFT | Qt::Key_F7, [buffers] { buffers->showFault(true); })};
    m_enlarge = add(m_viewMenu, tr("&Enlarge the Buffers"), {Qt::CTRL | Qt::Key_E}, [] {});
    m_enlarge->setIconText(tr("Enlarge"));
    m_enlarge->setCheckable(true);
}

void Actions::addWorkspaces(const QList<QAction *> &switches)
{
    auto *menu = new QMenu(tr("Go to a Wor&kspace"), m_viewMenu);
    menu->addActions(switches);
    m_viewMenu->insertMenu(m_panelMenu->menuAction(), menu);

    auto *bar = new QToolBar(tr("Workspaces"));
    bar->setObjectName(QStringLiteral("workspaces"));
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    bar->setIconSize({22, 22});
    bar->addActions(switches);
    bar->layout()->setContentsMargins({});
    int width = 0;
    for (QAction *action : switches)
        width = std::max(width, bar->widgetForAction(action)->sizeHint().width());
    for (QAction *action : switches)
        bar->widgetForAction(action)->setMinimumWidth(width);
    m_window.addToolBar(Qt::LeftToolBarArea, bar);

    // A student needs few buttons. The other commands keep their keys and their places in the menus.
    const QList<QAction *> tools = m_toolBar->actions().mid(2); // Behind the devices and their separator.
    connect(switches.at(static_cast<int>(Workspace::Lab)), &QAction::toggled, this, [this, tools](bool isInLab) {
        for (QAction *tool : tools)
            m_toolBar->removeAction(tool);
        m_toolBar->addActions(isInLab ? QList{m_run, m_stop} : tools);
    });
}

void Actions::addPanel(const QString &title, const std::function<void()> &show)
{
    const qsizetype number = m_panelMenu->actions().size() + 1;
    const auto digit = static_cast<Qt::Key>(Qt::Key_0 + number % 10);
    add(m_panelMenu, title, number <= 10 ? QList<QKeySequence>{Qt::ALT | digit} : QList<QKeySequence>(), show);
}

void Actions::makeRunMenu()
{
    AppState *state = &m_targets.state;
    QMenu *menu = m_window.menuBar()->addMenu(tr("&Run"));
    QToolBar *bar = m_toolBar = m_window.addToolBar(tr("Run"));
    bar->setObjectName(QStringLiteral("toolbar"));
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->setIconSize({16, 16});
    bar->addWidget(new DevicePicker(*state));
    bar->addSeparator();

    const auto addTool = [&](const QString &text, const char *icon, const QList<QKeySequence> &keys,
                             const std::function<void()> &command) {
        QAction *action = add(menu, text, keys, command);
        action->setIcon(iconNamed(icon));
        bar->addAction(action);
        return action;
    };
    const auto afterTyping = [](const std::function<void()> &command) {
        return [command] {
            commitTyping();
            command();
        };
    };
    addTool(tr("&Build"), "build", {Qt::CTRL | Qt::Key_B}, afterTyping([state] { state->jobs().build(); }));
    m_run = addTool(tr("&Run"), "run", {Qt::Key_F5, Qt::CTRL | Qt::Key_R, Qt::CTRL | Qt::Key_Return},
                    afterTyping([state] { state->jobs().run(); }));
    m_live = addTool(tr("&Live"), "live", {Qt::Key_F6},
                     afterTyping([state] { state->jobs().setLive(!state->jobs().isLive()); }));
    m_live->setCheckable(true);
    m_stop = addTool(tr("&Stop"), "stop", {Qt::SHIFT | Qt::Key_F5}, [this] {
        m_targets.state.jobs().stop();
        m_targets.labs.course().runner().stop();
    });
    m_restart = add(menu, tr("Restart from the &Inputs"), {Qt::CTRL | Qt::SHIFT | Qt::Key_R},
                    afterTyping([state] { state->jobs().restart(); }));
    menu->addSeparator();
    m_turnIntoScript = add(menu, tr("Turn into a S&cript"), {}, [this] { m_targets.host.turnIntoScript(); });
    m_dropScript = add(menu, tr("Back to a Si&ngle Launch"), {}, [this] { m_targets.host.dropScript(); });
    menu->addSeparator();
    add(menu, tr("&Time Limits…"), {}, [this] { showTimeLimitsDialog(m_targets.state, &m_window); });
    add(menu, tr("&Python Interpreter…"), {}, [this] { showInterpreterDialog(&m_window); });
    add(menu, tr("Look for &Devices Again"), {}, [this] {
        m_targets.state.jobs().listDevices();
        m_targets.remotes.listAgain();
    });
    add(menu, tr("Re&mote Devices…"), {}, [this] { showRemotesDialog(m_targets.remotes, &m_window); });
}

void Actions::makeMeasureMenu()
{
    MeasurementStore *measurements = &m_targets.measurements;
    auto *history = m_targets.charts.findChild<HistoryPanel *>();
    auto *tuning = m_targets.charts.findChild<TuningPanel *>();
    QMenu *menu = m_window.menuBar()->addMenu(tr("&Measure"));
    const auto addStudy = [&](const QString &text, const QList<QKeySequence> &keys, Study study, bool isFresh = false) {
        return add(menu, text, keys, [=] {
            commitTyping();
            measurements->start(study, isFresh);
        });
    };
    QAction *profile = addStudy(tr("&Profile"), {Qt::Key_F9}, Study::Profile);
    add(menu, tr("A&dvise"), {Qt::SHIFT | Qt::Key_F9}, [charts = &m_targets.charts] {
        auto *advice = charts->findChild<AdvicePanel *>();
        charts->setCurrentWidget(advice);
        advice->advise();
    });
    addStudy(tr("Measure the &Scaling"), {}, Study::Scaling);
    addStudy(tr("Measure the &Ceilings"), {}, Study::Ceilings, true);
    addStudy(tr("Show Compiled C&ode"), {}, Study::CompiledCode);
    menu->addSeparator();
    QAction *pin = add(menu, tr("Pin or Unpin the Chosen &Version"), {}, [history] { history->pinChosen(); });
    QAction *restore = add(menu, tr("&Restore the Chosen Version"), {}, [history] { history->restoreChosen(); });
    QAction *name = add(menu, tr("&Name the Chosen Version…"), {}, [history] { history->nameChosen(); });
    menu->addSeparator();
    QAction *tune = addStudy(tr("&Tune"), {Qt::CTRL | Qt::Key_T}, Study::Tuning);
    addStudy(tr("Tune &Afresh"), {}, Study::Tuning, true);
    QAction *apply = add(menu, tr("Apply the &Best Configuration"), {}, [tuning] { tuning->applyBest(); });
    add(menu, tr("Search Recorded R&esults…"), {}, [this, measurements] {
        commitTyping();
        const QString file = QFileDialog::getOpenFileName(&m_window, tr("Search recorded results"),
                                                          qPath(m_targets.state.document().project().folder()),
                                                          tr("T4 results (*.json *.gz);;All files (*)"));
        if (!file.isEmpty())
            measurements->replaySweep(toPath(file));
    });
    connect(menu, &QMenu::aboutToShow, this, [=] {
        pin->setEnabled(!measurements->history().versions().empty());
        restore->setEnabled(pin->isEnabled());
        name->setEnabled(pin->isEnabled());
        apply->setEnabled(measurements->tuning() && !measurements->tuning()->best().empty());
    });

    profile->setIcon(iconNamed("profile"));
    tune->setIcon(iconNamed("tune"));
    m_toolBar->addSeparator();
    m_toolBar->addActions({profile, tune});
}

void Actions::makeInspectMenu()
{
    InspectorLinks *inspector = &m_targets.inspector;
    QMenu *menu = m_window.menuBar()->addMenu(tr("&Inspect"));
    QAction *check = add(menu, tr("&Check"), {Qt::CTRL | Qt::Key_K}, [inspector] { inspector->check(); });
    QAction *everyGroup = add(menu, {}, {}, [inspector] { inspector->check(true); });
    followLanguage(everyGroup, [everyGroup] { everyGroup->setText(tr("Check &Every Group")); });
    RunChecker *runChecker = &m_targets.state.jobs().runChecker();
    QAction *eachRun = add(menu, tr("&Quick Check with Each Run"), {}, [] {});
    eachRun->setCheckable(true);
    eachRun->setChecked(runChecker->isEnabled());
    connect(eachRun, &QAction::toggled, runChecker, &RunChecker::setEnabled);
    add(menu, tr("&Show the Findings"), {}, [inspector] { inspector->showFindingsPage(); });
    add(menu, tr("&Who Wrote This Cell?"), {Qt::Key_F4}, [inspector] { inspector->findWriter(); });
    menu->addSeparator();
    add(menu, tr("Step &Forward"), {Qt::Key_F10}, [inspector] { inspector->step(1); });
    add(menu, tr("Step &Back"), {Qt::SHIFT | Qt::Key_F10}, [inspector] { inspector->step(-1); });
    add(menu, tr("To the &Next Barrier"), {Qt::Key_F11}, [inspector] { inspector->goToBarrier(true); });
    add(menu, tr("To the &Previous Barrier"), {Qt::SHIFT | Qt::Key_F11},
        [inspector] { inspector->goToBarrier(false); });
    menu->addSeparator();
    QAction *costs = add(menu, tr("Cost in the &Margin"), {}, [] {});
    costs->setCheckable(true);
    costs->setChecked(true);
    connect(costs, &QAction::toggled, inspector, &InspectorLinks::setShowsCosts);

    check->setIcon(iconNamed("check"));
    m_toolBar->insertAction(m_toolBar->actions().constLast(), check);
}

void Actions::makeGalleryMenu()
{
    QMenu *menu = m_window.menuBar()->addMenu(tr("G&allery"));
    menu->setToolTipsVisible(true);
    const auto addExample = [this](QMenu *to, const Project &example) {
        QAction *action = add(to, asLabel(qString(example.setup.title)), {},
                              [this, example] { m_targets.files.openExample(example); });
        action->setToolTip(qString(example.setup.description));
    };
    for (const Project &example : galleryProjects())
        addExample(menu, example);
    menu->addSeparator();
    for (const auto &[title, projects] : {std::pair{tr("Broken Kernels, to Check"), &brokenProjects},
                                          {tr("CUDA"), &cudaProjects},
                                          {tr("Broken CUDA Kernels, to Check"), &brokenCudaProjects}}) {
        QMenu *part = menu->addMenu(title);
        part->setToolTipsVisible(true);
        for (const Project &example : projects())
            addExample(part, example);
    }
    std::map<std::string, QMenu *> ladders;
    for (const Project &step : ladderProjects()) {
        QMenu *&ladder = ladders[ladderOf(step)];
        if (!ladder)
            ladder = menu->addMenu(tr("%1, Step by Step").arg(qString(ladderOf(step))));
        ladder->setToolTipsVisible(true);
        addExample(ladder, step);
    }
}

/// The window remembers its focus while a menu has the application's.
bool Actions::isEditingSource() const
{
    return m_targets.editor.isAncestorOf(m_window.focusWidget());
}

void Actions::refresh()
{
    AppState &state = m_targets.state;
    const QUndoStack &stack = state.document().undoStack();
    const bool inSource = isEditingSource();
    m_undo->setEnabled(inSource || stack.canUndo());
    m_redo->setEnabled(inSource || stack.canRedo());
    m_undo->setText(inSource || !stack.canUndo() ? tr("&Undo") : tr("&Undo %1").arg(asLabel(stack.undoText())));
    m_redo->setText(inSource || !stack.canRedo() ? tr("&Redo") : tr("&Redo %1").arg(asLabel(stack.redoText())));
    for (QAction *action : {m_reset, m_turnIntoScript})
        action->setEnabled(!state.document().setup().script());
    m_dropScript->setDisabled(!state.document().setup().script());
    m_live->setChecked(state.jobs().isLive());
    m_stop->setEnabled(state.jobs().activity() != JobController::Activity::Idle || state.jobs().isPlanning()
                       || state.saves().isBusy() || state.jobs().runChecker().isBusy()
                       || m_targets.labs.course().runner().isBusy() || m_targets.measurements.isWaiting());
    m_restart->setEnabled(state.results().plan() && state.results().plan()->feedsItself());
    for (QAction *action : m_faults)
        action->setEnabled(state.results().result() && !state.results().result()->verdict.ok());
}

} // namespace kernelpad
