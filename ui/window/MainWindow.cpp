#include "ui/window/MainWindow.h"

#include "core/formats/DataFile.h"
#include "core/languages/Language.h"
#include "core/model/DeviceChoice.h"
#include "ui/panels/advise/AdvicePanel.h"
#include "ui/panels/arguments/ArgumentsPage.h"
#include "ui/panels/arguments/OptionsPage.h"
#include "ui/panels/arguments/ScriptBuffers.h"
#include "ui/panels/arguments/StudyPages.h"
#include "ui/panels/buffers/BufferPanel.h"
#include "ui/panels/capture/CaptureDialog.h"
#include "ui/panels/check/InspectorPanel.h"
#include "ui/panels/compiled/KernelPanel.h"
#include "ui/panels/devices/DevicePage.h"
#include "ui/panels/editor/CodeEditor.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/panels/measure/RooflinePanel.h"
#include "ui/panels/output/BuildLogPanel.h"
#include "ui/panels/output/PrintfPanel.h"
#include "ui/state/Gallery.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Settings.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Verdict.h"
#include "ui/widgets/Widgets.h"
#include "ui/window/Actions.h"
#include "ui/window/ChartTabs.h"
#include "ui/window/Dialogs.h"
#include "ui/window/FileCommands.h"
#include "ui/window/FileDrops.h"
#include "ui/window/HostCommands.h"
#include "ui/window/InspectorLinks.h"
#include "ui/window/LabCommands.h"
#include "ui/window/ProjectorMode.h"
#include "ui/window/RecoveryBanner.h"
#include "ui/window/StatusLine.h"
#include "ui/window/Workspaces.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QScreen>
#include <QTabWidget>
#include <QToolButton>

namespace kernelpad {

MainWindow::MainWindow(QWidget *parent)
    : QMainWindow(parent)
    , m_editor(new EditorPane(m_state))
    , m_fileBanner(m_editor->addBanner(QStringLiteral("fileBanner")))
    , m_runBanner(m_editor->addBanner(QStringLiteral("runBanner")))
    , m_arguments(new ArgumentsPage(m_state))
    , m_buffers(new BufferPanel(m_state))
    , m_buildLog(new BuildLogPanel(m_state))
    , m_printf(new PrintfPanel(m_state))
    , m_outputTabs(new QTabWidget)
    , m_chartTabs(new ChartTabs(m_measurements))
    , m_workspaces(new Workspaces(m_outputTabs, m_chartTabs))
    , m_inspectorPanel(new InspectorPanel(m_inspector))
    , m_links(new InspectorLinks(m_inspector, *m_inspectorPanel, *m_editor, *m_buffers))
    , m_files(new FileCommands(m_state, *m_fileBanner, this))
    , m_labs(new LabCommands({m_state, *m_files, *m_fileBanner, *m_editor, *m_buffers, *m_links, *m_chartTabs}, this))
    , m_actions(
          new Actions(*this, {m_state, *m_files, *new HostCommands(m_state, *m_fileBanner, this), *m_editor, *m_buffers,
                              *m_buildLog, m_measurements, *m_chartTabs, *m_links, *m_labs, m_remotes, *m_fileBanner}))
{
    setWindowIcon(iconNamed("kernelpad"));
    arrangePanels();
    connectEnlarging();
    connectPanels();
    connectBuffers();
    connectCharts();
    connectSourceLinks();
    connectInspector();
    restoreTimeLimits(m_state);
    if (!restoreGeometry(settings::windowGeometry.get())) {
        const QSize wanted(1600, 1000);
        resize(wanted.boundedTo(screen()->availableSize() * 0.9));
        if (size() != wanted)
            setWindowState(Qt::WindowMaximized);
    }
}

MainWindow::~MainWindow()
{
    // A panel that goes makes its tabs signal, and what answers here may use a part that has gone before.
    for (const QObject *child : findChildren<QObject *>())
        child->disconnect(this);
    // These refer to m_state, which as a member would go before the children do.
    qDeleteAll(findChildren<CaptureDialog *>());
    delete m_actions;
    delete m_labs;
    delete m_links;
    delete takeCentralWidget();
}

void MainWindow::arrangePanels()
{
    using enum Workspace;
    auto *options = new OptionsPage(m_state.document());
    auto *device = new DevicePage(m_state);
    auto *measure = new MeasurePage(m_state);
    auto *sweep = new SweepPage(m_state);
    m_workspaces->addTool(m_inspectorPanel, tr("Inspector"), {Debug});
    m_workspaces->addTool(m_labs->panel(), tr("Labs"), {Lab});
    m_workspaces->addTool(m_arguments, tr("Arguments"), {Write, Debug, Optimise, Lab});
    m_workspaces->addTool(options, tr("Options"), {Write, Optimise, Lab});
    m_workspaces->addTool(device, tr("Device"), {Write});
    m_workspaces->addTool(measure, tr("Measure"), {Optimise});
    m_workspaces->addTool(sweep, tr("Sweep"), {Optimise});
    m_outputTabs->setObjectName(QStringLiteral("outputTabs"));
    m_outputTabs->setDocumentMode(true);
    m_outputTabs->addTab(m_buffers, tr("Buffers"));
    m_outputTabs->addTab(m_buildLog, tr("Build log"));
    m_outputTabs->addTab(m_printf, QStringLiteral("printf"));
    const int verdicts = m_outputTabs->addTab(m_labs->verdicts(), tr("Verdicts"));
    m_outputTabs->setTabVisible(verdicts, false);
    connect(&m_labs->course(), &Course::labChanged, this, [=, this] {
        m_outputTabs->setTabVisible(verdicts, m_labs->course().lab() != nullptr);
        m_buffers->fitCorner();
    });
    connect(m_labs, &LabCommands::verdictsWanted, this, [this] { m_workspaces->reveal(m_labs->verdicts()); });
    m_editor->addBanner(new RecoveryBanner(m_autosave, *m_files, m_state, *m_editor));

    auto *middle = new Divider("middle", Qt::Horizontal, m_editor, m_workspaces);
    middle->follow(settings::editorShare);
    setCentralWidget(middle);
    connect(m_actions, &Actions::usualLayoutWanted, this, [this, middle] {
        for (QAction *action :
             {m_actions->enlargeAction(), m_actions->enlargeChartsAction(), m_actions->enlargeSourceAction()})
            action->setChecked(false);
        settings::editorShare.reset();
        middle->follow(settings::editorShare);
        m_workspaces->resetDividers();
    });
    m_actions->addWorkspaces(m_workspaces->switches());

    m_actions->addPanel(tr("Source"), [this] { m_editor->current().setFocus(); });
    std::vector<std::pair<QString, QWidget *>> panels{
        {tr("Arguments"), m_arguments},    {tr("Options"), options},      {tr("Device"), device},
        {tr("Buffers"), m_buffers},        {tr("Build log"), m_buildLog}, {QStringLiteral("printf"), m_printf},
        {tr("Measure Settings"), measure}, {tr("Sweep"), sweep},          {tr("Inspector"), m_inspectorPanel}};
    for (int index = 0; index < m_chartTabs->count(); ++index)
        panels.emplace_back(m_chartTabs->tabText(index), m_chartTabs->widget(index));
    for (const auto &[title, panel] : panels) {
        m_actions->addPanel(title, [this, shown = panel] {
            m_workspaces->reveal(shown);
            shown->setFocus();
        });
    }
}

void MainWindow::connectEnlarging()
{
    QAction *source = m_actions->enlargeSourceAction();
    const auto showWorkspace = [source] { source->setChecked(false); };
    connect(source, &QAction::toggled, m_workspaces, &QWidget::setHidden);
    connect(m_workspaces, &Workspaces::wanted, this, showWorkspace);
    connect(&m_state.jobs(), &JobController::launched, this, showWorkspace);
    connect(m_outputTabs, &QTabWidget::currentChanged, this, showWorkspace);

    const auto enlargeWith = [this](QAction *action, const std::function<QWidget *()> &panel) {
        connect(m_workspaces, &Workspaces::toolsWanted, action, [action] { action->setChecked(false); });
        connect(action, &QAction::toggled, this, [this, action, panel](bool isEnlarged) {
            if (isEnlarged) {
                const QSignalBlocker blocker(action); // A change of workspace unchecks it.
                m_workspaces->reveal(panel());
                action->setChecked(true);
            }
            m_workspaces->setResultsEnlarged(isEnlarged);
        });
    };
    enlargeWith(m_actions->enlargeAction(), [this] { return m_buffers; });
    enlargeWith(m_actions->enlargeChartsAction(), [this] { return m_chartTabs->currentWidget(); });
}

void MainWindow::connectCharts()
{
    m_chartTabs->addEnlargeAction(m_actions->enlargeChartsAction());
    connect(m_chartTabs, &ChartTabs::saved, this,
            [this](const QString &name) { statusBar()->showMessage(tr("Saved %1").arg(name), 5000); });
    connect(m_chartTabs, &ChartTabs::failed, this,
            [this](const QString &message) { m_fileBanner->say(Severity::Error, message); });

    // Queued, since opening a project first clears the banner.
    connect(
        &m_measurements, &MeasurementStore::warned, this,
        [this](const QString &message) { m_fileBanner->say(Severity::Warning, message); }, Qt::QueuedConnection);
    connect(&m_measurements, &MeasurementStore::started, this, [this](Study study) {
        m_runBanner->hide();
        if (study != Study::Check && study != Study::Replay)
            m_workspaces->setCurrent(Workspace::Optimise);
    });
}

void MainWindow::connectSourceLinks()
{
    auto *advice = m_chartTabs->findChild<AdvicePanel *>();
    auto *kernel = m_chartTabs->findChild<KernelPanel *>();
    connect(advice, &AdvicePanel::lineWanted, this, [this](const SourceLine &line) {
        m_editor->goTo({line.file, line.line});
    });
    connect(advice, &AdvicePanel::exampleWanted, m_files, &FileCommands::openExample);
    connect(kernel, &KernelPanel::lineWanted, this, [this](const SourceLine &line) { m_editor->showStep(line); });
    connect(m_chartTabs, &QTabWidget::currentChanged, this, [this] { m_editor->showStep({}); });
    connect(&m_editor->source(), &QsciScintilla::cursorPositionChanged, this, [this, kernel](int line) {
        if (kernel->isVisible())
            m_editor->showStep({});
        kernel->followCursor({{}, line + 1});
    });
}

void MainWindow::connectInspector()
{
    auto *roofline = m_chartTabs->findChild<RooflinePanel *>();
    connect(roofline, &RooflinePanel::countsWanted, this, [this] { m_inspector.checkSample(); });
    connect(m_inspectorPanel, &InspectorPanel::rooflineWanted, this, [this, roofline] {
        m_workspaces->reveal(roofline);
        if (!m_measurements.profile() || m_measurements.isStale(Study::Profile))
            m_measurements.start(Study::Profile);
    });
    connect(m_inspectorPanel, &InspectorPanel::wanted, this, [this] { m_workspaces->reveal(m_inspectorPanel); });
    connect(m_labs, &LabCommands::panelWanted, this, [this] { m_workspaces->reveal(m_labs->panel()); });
    connect(m_links, &InspectorLinks::buffersWanted, m_actions, &Actions::buffersWanted);
    connect(m_links, &InspectorLinks::refused, this,
            [this](const QString &reason) { statusBar()->showMessage(reason, 5000); });
    connect(&m_state.document(), &Document::replaced, this, [this] {
        if (m_workspaces->current() != Workspace::Optimise) // There, the steps of a ladder are opened in turn.
            m_workspaces->setCurrent(Workspace::Write);
    });
    connect(&m_state.jobs().runChecker(), &RunChecker::checked, this, [this](const RunCheck &check) {
        const Outcome &outcome = m_state.jobs().outcome();
        if (m_state.jobs().activity() == JobController::Activity::Idle
            && (outcome.status == Status::Crashed || outcome.status == Status::Timeout))
            showOutcome(check.verdictOn(outcome));
    });
}

void MainWindow::connectPanels()
{
    auto *status = new StatusLine(m_measurements);
    setStatusBar(status);
    connect(status, &StatusLine::findingsWanted, m_links, &InspectorLinks::showFindingsPage);
    for (const CodeEditor *editor : {&m_editor->source(), &m_editor->script()})
        connect(editor, &QsciScintilla::cursorPositionChanged, status, &StatusLine::showCursor);
    const auto mention = [status](const QString &message) { status->showMessage(message, 5000); };
    connect(m_files, &FileCommands::saved, status, mention);
    connect(m_labs, &LabCommands::noted, status, mention);
    connect(&m_state.saves(), &SaveQueue::saved, this, [this, status](const auto &path, const Outcome &outcome) {
        const QString name = qPath(path.filename());
        QStringList notes;
        for (const Diagnostic &note : outcome.diagnostics)
            notes += qString(note.message);
        if (!outcome.ok() && outcome.status != Status::Cancelled)
            m_fileBanner->say(Severity::Error, tr("%1 was not saved. %2").arg(name, sentence(outcome.message)));
        else
            m_fileBanner->say(Severity::Warning,
                              notes.isEmpty() ? QString()
                                              : tr("%1 is saved, but not exactly: %2.").arg(name, notes.join(u"; ")));
        status->showMessage(outcome.ok() ? tr("Saved %1").arg(name) : tr("%1 was not saved").arg(name), 5000);
    });
    connect(m_buildLog, &BuildLogPanel::opened, m_editor, &EditorPane::goTo);
    connect(m_arguments, &ArgumentsPage::argumentChosen, m_buffers, &BufferPanel::choose);

    const auto showCount = [this](QWidget *panel, const QString &title, std::uint64_t count) {
        m_outputTabs->setTabText(m_outputTabs->indexOf(panel),
                                 count ? QStringLiteral("%1 (%2)").arg(title, qString(formatCount(count))) : title);
    };
    connect(m_printf, &PrintfPanel::lineCountChanged, this,
            [=, this](int lines) { showCount(m_printf, QStringLiteral("printf"), lines); });
    const auto countMessages = [=, this] {
        const BuildResultPtr &build = m_state.results().newestBuild();
        showCount(m_buildLog, tr("Build log"), build ? build->diagnostics.size() : 0);
    };
    connect(&m_state.results(), &ResultStore::buildChanged, this, countMessages);
    connect(&m_state.jobs().ahead(), &AheadBuild::built, this, countMessages);
    connect(&m_state.jobs(), &JobController::launched, m_runBanner, &QWidget::hide);
    connect(&m_state.results(), &ResultStore::resultChanged, this, [this] {
        const RunResultPtr &result = m_state.results().result();
        if (result && result->buffers.empty())
            m_outputTabs->setCurrentWidget(m_printf);
        else if (!result && m_labs->course().lab() && m_workspaces->current() == Workspace::Lab)
            m_outputTabs->setCurrentWidget(m_labs->verdicts());
        else if (!result || m_outputTabs->currentWidget() == m_buildLog
                 || m_outputTabs->currentWidget() == m_labs->verdicts())
            m_outputTabs->setCurrentWidget(m_buffers);
    });
    connect(&m_state.jobs(), &JobController::commandEnded, this, &MainWindow::showOutcome);

    const auto warn = [this](const QString &message) { m_fileBanner->say(Severity::Warning, message); };
    connect(&m_remotes, &Remotes::failed, this, warn);
    connect(&m_autosave, &Autosave::failed, this, warn);

    Document *document = &m_state.document();
    connect(document, &Document::replaced, m_fileBanner, &QWidget::hide);
    connect(document, &Document::changed, this, [this, document] {
        setWindowTitle(tr("%1[*] — Kernelpad").arg(document->displayName()));
        setWindowModified(document->isModified());
    });
}

void MainWindow::connectBuffers()
{
    auto *enlarge = new QToolButton;
    enlarge->setDefaultAction(m_actions->enlargeAction());
    enlarge->setAutoRaise(true);
    QWidget *corner = m_buffers->corner();
    corner->layout()->addWidget(enlarge);
    m_outputTabs->setCornerWidget(corner);
    connect(m_outputTabs, &QTabWidget::currentChanged, corner,
            [=, this] { corner->setVisible(m_outputTabs->currentWidget() == m_buffers); });
    connect(m_actions, &Actions::buffersWanted, this, [this] { m_workspaces->reveal(m_buffers); });
    connect(new FileDrops(this), &FileDrops::dropped, this, &MainWindow::takeDrop);
}

void MainWindow::takeDrop(const std::filesystem::path &path, QPoint position)
{
    // A file of an unknown kind is what the place that it is dropped on takes.
    const QWidget *target = childAt(mapFromGlobal(position));
    const std::string ending = lowercase(path.extension().string());
    const bool isOnData = m_buffers->isAncestorOf(target) || m_arguments->isAncestorOf(target);
    if (isSourcePath(path) || isOneOf(ending, ".kpad .kpack .sim .json .toml")
        || !(isOnData || isOneOf(ending, dataEndings) || ending == ".npz")) {
        m_files->openPath(path);
        return;
    }
    m_arguments->chooseAt(position);
    m_workspaces->reveal(m_buffers);
    m_buffers->takeFile(path, target);
}

void MainWindow::askToTrust(const Outcome &refusal)
{
    const std::string file = refusal.argument;
    m_runBanner->say(Severity::Warning, sentence(refusal.message),
                     {{tr("Read it"), [this, file] { m_editor->openToEdit(file); }},
                      {tr("Trust it, and run"), [this, file] {
                           PythonTrust::trust(file);
                           m_editor->current().setFocus(); // It would go from the button to the list of platforms.
                           m_runBanner->hide();
                           m_state.jobs().retry();
                       }}});
}

void MainWindow::showOutcome(const Outcome &outcome)
{
    if (outcome.kind == FailureKind::UntrustedPython) {
        askToTrust(outcome);
        return;
    }
    const PlanPtr &plan = m_state.results().plan();
    const BuildResultPtr &build = m_state.results().lastBuild();
    const bool isShownAtLaunch = !outcome.ok() && plan && plan->problem.outcome == outcome;
    const bool isShownInSource = outcome.status == Status::BuildFailed
                                     ? std::ranges::any_of(build->diagnostics, &Diagnostic::line)
                                     : outcome.status == Status::BadInput && m_editor->script().hasMessages();
    if (isShownAtLaunch)
        m_workspaces->reveal(m_arguments);
    if (outcome.status == Status::BuildFailed)
        m_outputTabs->setCurrentWidget(m_buildLog);

    std::vector<Banner::Choice> choices;
    const std::optional<Study> study = m_state.jobs().lastStudy();
    const bool isOfCheck = study == Study::Check || study == Study::Replay;
    if ((outcome.status == Status::Crashed || outcome.status == Status::Timeout) && !isOfCheck && study != Study::Tuning
        && m_state.results().currentPlan()) {
        if (const auto &check = m_state.jobs().runChecker().result(); !study && check && check->likelyCause())
            choices.push_back({tr("Show the findings"), [this] { m_links->showFindingsPage(); }});
        else
            choices.push_back({tr("Find the line with Check"), [this] { m_links->check(); }});
    }
    if (outcome.status == Status::Timeout)
        choices.push_back({tr("Time limits…"), [this] { showTimeLimitsDialog(m_state, this); }});
    if (outcome.status == Status::Crashed && study != Study::Tuning && !m_state.document().setup().arguments.empty()
        && !m_state.document().setup().script())
        choices.push_back({tr("Try default values"), [this] {
                               m_state.document().resetValues();
                               m_state.jobs().run();
                           }});
    if (outcome.status == Status::NoDevice)
        choices.push_back({tr("Look again"), [this] {
                               m_runBanner->hide();
                               m_state.jobs().listDevices();
                               m_remotes.listAgain();
                           }});
    const bool lacksBuffer = outcome.kind == FailureKind::MissingBuffer && isName(outcome.argument);
    if (lacksBuffer)
        choices.push_back(
            {tr("Create the buffer %1").arg(qString(outcome.argument)), [this, name = outcome.argument] {
                 attempt([&] { renameScriptBuffer(m_state.document(), {}, name); }); // It may be there by now.
                 m_workspaces->reveal(m_arguments);
             }});
    const bool needsNoWords =
        outcome.ok() || (outcome.status == Status::Mismatch && !isFailedAssertion(outcome) && study != Study::Tuning)
        || outcome.status == Status::Findings || outcome.status == Status::Partial
        || outcome.status == Status::Cancelled;
    m_runBanner->say(Severity::Error,
                     needsNoWords || isShownAtLaunch || (isShownInSource && !lacksBuffer) ? QString()
                                                                                          : sentence(outcome.message),
                     choices);
}

void MainWindow::start(const std::filesystem::path &file, const std::string &device,
                       const std::vector<std::string> &remotes)
{
    const std::string wanted = device.empty() && remotes.empty() ? settings::device.get().toStdString() : device;
    m_state.jobs().listDevices(wanted);
    m_remotes.start(remotes, wanted);
    if (!device.empty() && remotes.empty()) {
        const auto sayIfMissing = [this, device] {
            const Outcome outcome = attempt([&] { chooseDevice(m_state.devices().platforms(), device); });
            if (!outcome.ok() && m_state.devices().current())
                m_fileBanner->say(Severity::Warning,
                                  tr("The default device is in use. %1").arg(sentence(outcome.message)));
        };
        connect(&m_state.devices(), &DeviceList::changed, this, sayIfMissing, Qt::SingleShotConnection);
    }
    if (file.empty()) {
        m_files->openExample(takeStartingExample());
    } else {
        m_state.document().replace(blankProject());
        m_files->openPath(file);
    }
    m_editor->setFocus();
}

void MainWindow::welcome()
{
    m_labs->welcome();
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    event->setAccepted(m_files->confirmDiscard());
    if (!event->isAccepted())
        return;
    settings::windowGeometry.set(saveGeometry());
    if (const auto &device = m_state.devices().current())
        settings::device.set(qString(deviceKey(*device)));
}

} // namespace kernelpad
