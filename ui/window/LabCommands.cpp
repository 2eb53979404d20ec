#include "ui/window/LabCommands.h"

#include "core/base/Files.h"
#include "core/features/labs/LabGuard.h"
#include "core/features/labs/ReportPage.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/panels/labs/CaseDialog.h"
#include "ui/panels/labs/CoursePage.h"
#include "ui/panels/labs/InstructorDialog.h"
#include "ui/panels/labs/LabPage.h"
#include "ui/panels/labs/VerdictsPanel.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Settings.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"
#include "ui/window/ChartTabs.h"
#include "ui/window/FileCommands.h"

#include <QFileDialog>
#include <QMenu>
#include <QStackedWidget>

namespace fs = std::filesystem;

namespace kernelpad {

LabCommands::LabCommands(const Targets &targets, QWidget *window)
    : QObject(window)
    , m_targets(targets)
    , m_window(window)
    , m_course(targets.state)
    , m_opener(m_course, targets.editor, targets.buffers, targets.inspector)
    , m_menu(new QMenu(tr("&Labs"), window))
    , m_panel(new QStackedWidget)
    , m_verdicts(new VerdictsPanel(m_course))
{
    makeMenu();
    makePanel();
    connect(&m_course, &Course::labChanged, this, [this] {
        m_reportPath.clear();
        refresh();
        m_course.lab() ? showLab() : m_panel->setCurrentWidget(m_coursePage);
    });
    connect(&m_course, &Course::hintShown, this, &LabCommands::refresh);
    connect(&m_course, &Course::checked, this, [this] {
        writeReport();
        catchUp();
    });
    // Queued, since opening a project first clears the banner.
    connect(
        &m_course, &Course::warned, this,
        [this](const QString &message) { m_targets.banner.say(Severity::Warning, message); }, Qt::QueuedConnection);
    connect(&targets.state.jobs(), &JobController::commandEnded, this, [this](const Outcome &outcome) {
        const bool isGraded = m_course.grade() && !m_course.isStale();
        const bool isClean = outcome.ok() || outcome.status == Status::Partial;
        if (m_course.lab() && !isGraded && isClean && m_targets.state.jobs().lastStudy() == Study::Check)
            m_targets.banner.say(Severity::Note, tr("Check only finds faults. It does not grade your answer."),
                                 {{tr("Check my work"), [this] { m_check->trigger(); }}});
    });
    connect(&targets.files, &FileCommands::labWanted, this, &LabCommands::openLab);
    refresh();
}

LabCommands::~LabCommands()
{
    delete m_instructor; // They refer to members.
    delete m_panel;
    delete m_verdicts;
}

QWidget *LabCommands::panel() const
{
    return m_panel;
}

QWidget *LabCommands::verdicts() const
{
    return m_verdicts;
}

void LabCommands::makeMenu()
{
    addCommand(*m_menu, this, tr("All &Labs"), {Qt::CTRL | Qt::SHIFT | Qt::Key_L}, [this] { showCourse(); });
    addCommand(*m_menu, this, tr("&Open a Lab…"), {}, [this] { askForLab(); });
    m_menu->addSeparator();
    addCommand(*m_menu, this, tr("&Instructions"), {Qt::CTRL | Qt::Key_L},
               [this] { m_course.lab() ? showLab() : showCourse(); });
    m_check = addCommand(*m_menu, this, tr("&Check My Work"), {Qt::CTRL | Qt::SHIFT | Qt::Key_K}, [this] {
        m_reportPath.clear();
        check();
        emit verdictsWanted();
    });
    m_check->setIcon(iconNamed("good"));
    m_hint = addCommand(*m_menu, this, tr("Show a &Hint"), {}, [this] {
        showLab();
        m_course.showNextHint();
    });
    m_report = addCommand(*m_menu, this, tr("Export a &Report…"), {}, [this] { exportReport(); });
    m_submit = addCommand(*m_menu, this, tr("&Submit…"), {}, [this] { submit(); });
    m_submit->setIconText(tr("Submit…"));
    m_startOver = addCommand(*m_menu, this, tr("&Back to the Starter"), {}, [this] { startOver(); });
    m_menu->addSeparator();
    addCommand(*m_menu, this, tr("&Make a Lab from This Project…"), {}, [this] { askForCase(true); });
    addCommand(*m_menu, this, tr("&Add These Values to a Lab as a Case…"), {}, [this] { askForCase(false); });
    addCommand(*m_menu, this, tr("Validate, Hand Out and &Grade…"), {}, [this] { showInstructorDialog(); });
}

void LabCommands::makePanel()
{
    m_panel->setMinimumWidth(m_panel->fontMetrics().averageCharWidth() * 50); // In a narrow window, its buttons shrink.
    m_panel->addWidget(m_coursePage = new CoursePage);
    m_panel->addWidget(m_labPage = new LabPage(m_course, {m_check, m_hint, m_submit}));
    connect(m_coursePage, &CoursePage::labChosen, this, &LabCommands::openLab);
    connect(m_coursePage, &CoursePage::otherLabWanted, this, &LabCommands::askForLab);
    connect(m_labPage, &LabPage::courseWanted, this, &LabCommands::showCourse);
    connect(m_verdicts, &VerdictsPanel::nextLabWanted, this, [this] {
        Course::setLanguage(qString(m_course.lab()->language().name()));
        openLab(fs::path(m_course.nextLab()));
    });
    connect(m_verdicts, &VerdictsPanel::caseChosen, this, [this](const CaseGrade &grade) {
        commitTyping();
        tryTo(tr("The case was not opened."), [&] { m_opener.open(grade); });
    });
}

void LabCommands::refresh()
{
    const LabPtr &lab = m_course.lab();
    for (QAction *action : {m_check, m_report, m_submit, m_startOver})
        action->setEnabled(lab != nullptr);
    const std::size_t left = lab ? lab->hints.size() - std::min(lab->hints.size(), m_course.work().hintsShown) : 0;
    m_hint->setEnabled(left > 0);
    m_hint->setIconText(left > 0 ? tr("Hint (%1 left)").arg(left) : tr("No More Hints"));
}

bool LabCommands::tryTo(const QString &failure, const std::function<void()> &work)
{
    const Outcome outcome = attempt(work);
    if (!outcome.ok())
        m_targets.banner.say(Severity::Error, failure + u' ' + sentence(outcome.message));
    return outcome.ok();
}

void LabCommands::welcome()
{
    if (settings::wasWelcomed.get() || courseLabs().empty())
        return;
    settings::wasWelcomed.set(true);
    const QString greeting = tr("This is an example: change it, and Run (F5). The Gallery has more. If kernels are new "
                                "to you, the labs teach them step by step.");
    m_targets.banner.say(Severity::Note, greeting, {{tr("Show the labs"), [this] { showCourse(); }}});
    const Document &document = m_targets.state.document();
    connect(&document, &Document::sourceChanged, this, [this, &document, greeting] {
        if (m_targets.banner.message() == greeting
            && !mentions(document.project().source.text, document.example().kernel))
            m_targets.banner.hide();
    });
}

void LabCommands::showCourse()
{
    m_panel->setCurrentWidget(m_coursePage);
    emit panelWanted();
    m_coursePage->setFocus();
}

void LabCommands::showLab()
{
    m_panel->setCurrentWidget(m_labPage);
    emit panelWanted();
    if (m_course.grade() || !m_targets.state.results().result())
        emit verdictsWanted();
}

void LabCommands::askForLab()
{
    if (const QString folder = QFileDialog::getExistingDirectory(m_window, tr("Open a Lab's Folder"));
        !folder.isEmpty())
        openLab(toPath(folder));
}

void LabCommands::openLab(const fs::path &folder)
{
    Coursework work;
    if (!tryTo(tr("The lab was not opened."),
               [&] { work = Coursework::start(Course::readInLanguage(folder), Course::home()); }))
        return;
    if (m_course.lab() && m_course.work().folder == work.folder && m_course.work().labFolder == work.labFolder)
        showLab();
    else if (!m_targets.files.openPath(work.projectPath()))
        return;
    m_targets.editor.goTo({.line = 1}); // Not to the script, which is the lab's.
}

void LabCommands::check()
{
    // So that the progress is that of the work in the folder. The check goes ahead even if this fails.
    commitTyping();
    if (m_targets.state.document().isModified())
        m_targets.files.save();
    if (m_course.lab()) {
        showLab();
        m_course.check();
    }
}

/// Marks and wrong cells from an earlier version would contradict the verdicts beside them.
void LabCommands::catchUp()
{
    AppState &state = m_targets.state;
    if (state.jobs().activity() != JobController::Activity::Idle || m_course.isStale())
        return;
    if (state.results().isResultStale() && !m_course.grade()->firstFailure())
        state.jobs().run();
    else if (state.results().isBuildStale())
        state.jobs().build();
}

fs::path LabCommands::askForFile(const QString &title, const std::string &name, const QString &kind,
                                 const QString &ending)
{
    QFileDialog dialog(m_window, title, qPath(m_course.work().folder / name) + u'.' + ending,
                       QStringLiteral("%1 (*.%2)").arg(kind, ending));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    const fs::path path = toPath(dialog.selectedFiles().value(0));
    const auto check = [&] { guardOf(*m_course.lab(), m_targets.state.document().project()).check(path); };
    return tryTo(tr("Nothing was written."), check) ? path : fs::path();
}

void LabCommands::exportReport()
{
    m_reportPath = askForFile(tr("Export a Report"), "report", tr("Web page"), QStringLiteral("html"));
    if (m_reportPath.empty())
        return;
    const Grade *grade = m_course.grade();
    if (grade && !m_course.isStale() && grade->submission.sources == m_course.submission().sources)
        writeReport();
    else
        check();
}

void LabCommands::writeReport()
{
    const fs::path path = std::exchange(m_reportPath, {});
    const auto write = [&] {
        std::vector<ReportPicture> pictures;
        for (const auto &[title, png] : m_course.isStale() ? ChartTabs::Pictures() : m_targets.charts.currentPictures())
            pictures.push_back({title.toStdString(), png.toBase64().toStdString()});
        StagedFile(path, reportPage(*m_course.runner().gradebook(), *m_course.grade(), pictures)).commit();
    };
    if (!path.empty() && tryTo(tr("The report was not written."), write))
        m_targets.banner.say(Severity::Note, tr("The report is %1.").arg(qPath(path)),
                             {{tr("Open it"), [this, path] { m_targets.banner.openOutside(path); }}});
}

void LabCommands::submit()
{
    commitTyping();
    const Submission work = m_course.submission();
    const fs::path path = askForFile(tr("Submit: Name the File After Yourself"), work.student.name, tr("Submission"),
                                     qString(submittedEnding.substr(1)));
    if (path.empty() || !tryTo(tr("Nothing was submitted."), [&] { writeSubmitted(path, work, *m_course.lab()); }))
        return;
    if (const std::string doubt = doubtAbout(work, *m_course.lab()); !doubt.empty()) {
        m_targets.banner.say(Severity::Warning, tr("%1 is written, but %2.").arg(qPath(path), qString(doubt)));
        return;
    }
    const bool isChecked = m_course.grade() && !m_course.isStale();
    m_targets.banner.say(Severity::Note,
                         tr("Hand in %1, which holds your source as it is now. %2")
                             .arg(qPath(path), isChecked ? tr("It scored %1 points here.")
                                                               .arg(qString(formatScore(m_course.grade()->score(),
                                                                                        m_course.lab()->points())))
                                                         : tr("You have not checked this version.")));
}

void LabCommands::startOver()
{
    m_targets.state.document().replaceSource(m_course.lab()->starter().mainText());
    m_targets.state.jobs().build();
    emit noted(tr("This is the starter again. Undo (Ctrl+Z) in the editor brings your source back"));
}

void LabCommands::askForCase(bool makesLab)
{
    commitTyping();
    if (!m_targets.state.results().currentPlan())
        m_targets.state.jobs().build();
    auto *dialog = new CaseDialog(m_targets.state, makesLab ? std::nullopt : std::optional(m_authoredLab), m_window);
    connect(dialog, &CaseDialog::written, this, [this](const fs::path &lab, const QString &message) {
        m_authoredLab = lab;
        const auto validate = [this, lab] {
            showInstructorDialog().setLab(lab);
            m_instructor->start(LabRequest::Task::Validate);
        };
        m_targets.banner.say(Severity::Note, message, {{tr("Validate it"), validate}});
    });
    dialog->open();
}

InstructorDialog &LabCommands::showInstructorDialog()
{
    if (!m_instructor)
        m_instructor = new InstructorDialog(m_targets.state, m_window);
    if (m_instructor->lab().empty())
        m_instructor->setLab(m_authoredLab.empty() && m_course.lab() ? m_course.lab()->folder : m_authoredLab);
    m_instructor->show();
    m_instructor->raise();
    m_instructor->activateWindow();
    return *m_instructor;
}

} // namespace kernelpad
