#include "ui/panels/labs/InstructorDialog.h"

#include "core/base/Files.h"
#include "core/features/labs/Html.h"
#include "core/features/labs/classes/ClassSummary.h"
#include "core/features/labs/classes/Gradebook.h"
#include "core/model/DeviceChoice.h"
#include "ui/panels/labs/GradeView.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/FolderField.h"
#include "ui/widgets/RowTable.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QFileDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QSplitter>
#include <QTabWidget>
#include <QTextBrowser>

namespace kernelpad {
namespace {

using Task = LabRequest::Task;

constexpr std::size_t mostRemarks = 3;

} // namespace

InstructorDialog::InstructorDialog(const AppState &state, QWidget *parent)
    : QDialog(parent)
    , m_state(state)
    , m_lab(new FolderField(QStringLiteral("gradedLab"), tr("The lab's folder"), {}))
    , m_handout(new FolderField(QStringLiteral("handout"), tr("Folder for the handout or the variant"), {}))
    , m_submissions(new FolderField(QStringLiteral("submissions"), tr("The submissions"), {}))
    , m_grades(new FolderField(QStringLiteral("grades"), tr("Folder for the grades"), {}))
    , m_roster(new FolderField(QStringLiteral("roster"), tr("The roster"), {}))
    , m_assignment(new QLineEdit)
    , m_stop(new QPushButton(tr("Stop")))
    , m_feedback(new QPushButton(tr("Open the Feedback")))
    , m_progress(new QProgressBar)
    , m_status(new LineLabel(QStringLiteral("gradingState")))
    , m_banner(new Banner(QStringLiteral("gradingBanner")))
    , m_students(new RowTable(QStringLiteral("students")))
    , m_grade(new GradeView(QStringLiteral("studentCases")))
    , m_summary(new QTextBrowser)
    , m_details(new QTabWidget)
{
    setWindowTitle(tr("Validate, Hand Out and Grade"));
    m_students->setAccessibleName(tr("Submissions"));
    m_stop->setObjectName(QStringLiteral("stopGrading"));
    auto *results = new QSplitter;
    results->addWidget(m_students);
    m_summary->setAccessibleName(tr("Summary"));
    m_summary->setObjectName(QStringLiteral("classSummary"));
    m_summary->setFrameShape(QFrame::NoFrame);
    m_summary->document()->setIndentWidth(fontMetrics().height());
    m_summary->setPlaceholderText(tr("Grading shows the commonest faults here, and validation all its remarks."));
    m_details->setDocumentMode(true);
    m_details->addTab(m_grade, tr("Cases"));
    m_details->addTab(m_summary, tr("Summary"));
    results->addWidget(m_details);
    results->setChildrenCollapsible(false);
    results->setSizes({5000, 5000});
    auto *close = new QPushButton(tr("Close"));
    QBoxLayout *bottom = makeRow();
    bottom->addWidget(m_status, 1);
    for (QWidget *widget : std::initializer_list<QWidget *>{m_progress, m_stop, m_feedback, close})
        bottom->addWidget(widget);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(makeForm());
    column->addWidget(m_banner);
    column->addWidget(results, 1);
    column->addLayout(bottom);
    for (QPushButton *button : findChildren<QPushButton *>())
        button->setAutoDefault(false);
    resize(QSize(1100, 680).boundedTo(screen()->availableSize() * 0.9));

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_stop, &QPushButton::clicked, &m_runner, &LabRunner::stop);
    connect(m_feedback, &QPushButton::clicked, this,
            [this] { m_banner->openOutside(feedbackPathIn(m_shown->folder, chosen()->submission.student)); });
    connect(m_students, &RowTable::choiceChanged, this, &InstructorDialog::showChosen);
    connect(m_students, &RowTable::clicked, this, [this] { m_details->setCurrentWidget(m_grade); });
    connect(&m_runner, &LabRunner::changed, this, &InstructorDialog::refresh);
    connect(&m_runner, &LabRunner::ended, this, &InstructorDialog::onEnded);
    refresh();
}

QLayout *InstructorDialog::makeForm()
{
    auto *grid = new QGridLayout;
    grid->setContentsMargins(8, 8, 8, 8);
    grid->setSpacing(6);
    const auto addRow = [&](const QString &title, FolderField *field, const QString &hint) {
        const int row = grid->count() == 0 ? 0 : grid->rowCount();
        auto *label = new QLabel(title);
        label->setBuddy(field);
        field->line().setPlaceholderText(hint);
        grid->addWidget(label, row, 0);
        grid->addWidget(field, row, 1);
        connect(&field->line(), &QLineEdit::textChanged, this, &InstructorDialog::refresh);
    };
    const auto addButton = [&](const QString &title, Task task, FolderField *needed, int column) {
        auto *button = new QPushButton(title);
        grid->addWidget(button, grid->rowCount() - 1, column, 1, task == Task::Grade ? 2 : 1);
        m_starters.emplace_back(button, needed);
        connect(button, &QPushButton::clicked, this, [this, task] { start(task); });
    };
    addRow(tr("&Lab"), m_lab, tr("a folder with a lab.toml, or a lab of the course, such as 01-vector-add"));
    addButton(tr("&Validate"), Task::Validate, m_lab, 2);
    addButton(tr("Make an &Autograder…"), Task::Autograder, m_lab, 3);
    addRow(tr("&Copy to"), m_handout, tr("a new folder, for the students' handout or for your private variant"));
    addButton(tr("&Write the Handout"), Task::Handout, m_handout, 2);
    addButton(tr("&Make a Variant"), Task::Variant, m_handout, 3);
    addRow(tr("&Submissions"), m_submissions, tr("the zip archive from Moodle or Canvas, or a folder"));
    m_submissions->offerFiles(tr("Zip…"), tr("Zip archives (*.zip)"));
    addButton(tr("&Grade"), Task::Grade, m_submissions, 2);
    addRow(tr("R&oster"), m_roster,
           tr("optional: Moodle's grading worksheet, Canvas's gradebook, or a table of names"));
    m_roster->offerFiles(tr("Browse…"), tr("Tables (*.csv *.tsv *.txt)"));
    m_roster->refuseFolders();
    m_assignment->setObjectName(QStringLiteral("assignment"));
    m_assignment->setAccessibleName(tr("The assignment's name in Canvas"));
    m_assignment->setPlaceholderText(tr("optional: the assignment's name in Canvas"));
    grid->addWidget(m_assignment, grid->rowCount() - 1, 2, 1, 2);
    addRow(tr("G&rades"), m_grades, tr("a folder for the gradebook and the feedback; if none, beside the submissions"));
    grid->setColumnStretch(1, 1);
    return grid;
}

std::filesystem::path InstructorDialog::lab() const
{
    return m_lab->folder();
}

void InstructorDialog::setLab(const std::filesystem::path &folder)
{
    m_lab->line().setText(qPath(folder));
}

void InstructorDialog::start(Task task, bool isSandboxed)
{
    const Outcome outcome = attempt([&] {
        if (!m_state.devices().current())
            fail(Status::NoDevice, "there is no device");
        m_request = {.task = task,
                     .lab = openLab(lab()),
                     .device = *m_state.devices().current(),
                     .submissions = m_submissions->folder(),
                     .out = (task == Task::Grade ? m_grades : m_handout)->folder(),
                     .isSandboxed = isSandboxed,
                     .options = {m_roster->folder(), m_assignment->text().trimmed().toStdString()}};
        if (task == Task::Autograder && !askForAutograder())
            return;
        m_request.peers = peersOf(m_request.device, m_state.devices().platforms());
        m_summary->clear();
        m_runner.start(m_request);
    });
    m_banner->say(Severity::Error, sentence(outcome.message));
}

bool InstructorDialog::askForAutograder()
{
    m_request.program =
        toPath(QFileDialog::getOpenFileName(this, tr("Choose Kernelpad's Archive, Which the Autograder Installs"), {},
                                            tr("Kernelpad's archive (*.tar.xz)")));
    if (m_request.program.empty())
        return false;
    m_request.out = toPath(QFileDialog::getSaveFileName(
        this, tr("Save the Autograder for Gradescope"), qPath(unusedPath(m_request.lab->id() + "-autograder.zip")),
        tr("Zip archives (*.zip)"), nullptr, QFileDialog::DontConfirmOverwrite));
    return !m_request.out.empty();
}

QString InstructorDialog::successText() const
{
    switch (m_request.task) {
    case Task::Handout: return tr("The handout is in %1.").arg(qPath(m_request.out));
    case Task::Variant:
        return tr("The variant is in %1. Keep it private, and give students its handout.").arg(qPath(m_request.out));
    case Task::Autograder: return tr("Upload %1 to Gradescope, under Configure Autograder.").arg(qPath(m_request.out));
    case Task::Grade:
        return tr("Graded %1. The gradebook and the feedback are in %2.")
                   .arg(qString(formatCount(m_shown->total, "submission")), qPath(m_shown->folder))
               + (m_shown->importFiles.empty()
                      ? QString()
                      : tr(" Import %1 from there.").arg(qString(join(m_shown->importFiles, i18n(" and ")))));
    default:
        return tr("The lab is sound: the solution passes, and the starter and the wrong answers fail as they should.");
    }
}

void InstructorDialog::refresh()
{
    const bool isBusy = m_runner.isBusy();
    for (const auto &[button, needed] : m_starters)
        button->setEnabled(!isBusy && !lab().empty() && !needed->folder().empty());
    const WorkProgress &progress = m_runner.progress();
    m_stop->setVisible(isBusy);
    m_progress->setVisible(isBusy);
    m_progress->setValue(qRound(100 * progress.fraction.value_or(0)));
    m_status->say(isBusy ? sentence(progress.what).chopped(progress.what.empty() ? 0 : 1) + u'…'
                  : m_runner.gradebook()
                      ? tr("“%1” on %2").arg(qString(m_request.lab->setup.title), qString(m_request.device.name))
                      : tr("Validate lists the lab's own answers here. Grade lists the students."));

    const GradebookPtr old = m_shown;                                       // Keeps what was chosen.
    const Grade *wanted = m_students->chosenRow() > 0 ? chosen() : nullptr; // The first may not have been graded first.
    m_shown = m_runner.gradebook();
    std::vector<RowModel::Row> rows;
    int choice = 0;
    for (const GradePtr &grade : m_shown ? m_shown->students : std::vector<GradePtr>()) {
        const auto row = static_cast<int>(rows.size());
        choice = grade.get() == wanted ? row : choice;
        const Student &student = grade->submission.student;
        rows.push_back(
            {{qString(student.name), row},
             {student.isLate ? tr("%1, late").arg(qString(student.id)) : qString(student.id)},
             {grade->hasMark() ? qString(formatScore(grade->score(), m_shown->lab->points())) : tr("no mark"),
              grade->hasMark() ? grade->score() : -1, true},
             {.text = textOf(grade->verdict()), .tone = toneOf(grade->verdict())}});
    }
    m_students->setRows({tr("Name"), tr("ID"), tr("Points"), tr("First failure")}, std::move(rows), 0,
                        Qt::AscendingOrder);
    m_students->setColumnHidden(1, !m_shown || std::ranges::all_of(m_shown->students, [](const GradePtr &grade) {
                                    return grade->submission.student.id.empty();
                                }));
    if (m_students->chosenRow() != choice)
        m_students->chooseRow(choice);
    showChosen();
}

const Grade *InstructorDialog::chosen() const
{
    const int row = m_students->chosenRow();
    return m_shown && row >= 0 && row < std::ssize(m_shown->students) ? m_shown->students[row].get() : nullptr;
}

void InstructorDialog::showChosen()
{
    m_grade->showGrade(m_shown, chosen());
    m_feedback->setEnabled(chosen() && !m_shown->folder.empty());
}

void InstructorDialog::onEnded(const Outcome &outcome)
{
    const bool isCopy = m_request.task == Task::Handout || m_request.task == Task::Variant;
    const std::filesystem::path folder = isCopy ? m_request.out : m_shown ? m_shown->folder : "";
    QStringList lines{outcome.status == Status::Cancelled
                          ? (m_request.task == Task::Variant ? tr("Stopped.") : tr("Stopped. Nothing was written."))
                      : !outcome.ok() ? sentence(outcome.message)
                                      : successText()};
    std::vector<Diagnostic> remarks = m_shown ? m_shown->remarks : std::vector<Diagnostic>();
    std::vector<std::string> messages;
    messages.reserve(remarks.size());
    for (const Diagnostic &remark : remarks)
        messages.push_back(sentence(remark.message).toStdString());
    const QString summary = qString((m_request.task == Task::Grade && outcome.ok() ? summaryHtml(*m_shown) : "")
                                    + (messages.empty() ? "" : html::titledList(i18n("Remarks"), messages)));
    m_summary->setHtml(summary);
    m_details->setCurrentWidget(summary.isEmpty() ? static_cast<QWidget *>(m_grade) : m_summary);

    std::erase_if(remarks, [](const Diagnostic &remark) { return remark.severity == Severity::Note; });
    for (std::size_t index = 0; index < std::min(remarks.size(), mostRemarks); ++index)
        lines += sentence(shortened(remarks[index].message, 400));
    if (remarks.size() > mostRemarks)
        lines += tr("The Summary tab has %1 more.").arg(remarks.size() - mostRemarks);

    std::vector<Banner::Choice> choices;
    if (outcome.ok() && !folder.empty())
        choices.push_back({tr("Open the folder"), [this, folder] { m_banner->openOutside(folder); }});
    if (outcome.status == Status::Refused && m_request.task == Task::Grade && m_request.isSandboxed) {
        lines += tr("On a CPU a kernel is native code, so without the sandbox a submission has your rights.");
        choices.push_back({tr("Grade without the sandbox"), [this] { start(Task::Grade, false); }});
    }
    m_banner->say(!outcome.ok() && outcome.status != Status::Cancelled ? Severity::Error
                  : remarks.empty()                                    ? Severity::Note
                                                                       : Severity::Warning,
                  lines.join(u'\n'), choices);
    show(); // If it was closed meanwhile.
}

} // namespace kernelpad
