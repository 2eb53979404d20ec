#include "ui/panels/labs/InstructorDialog.h"

#include "core/features/labs/Gradebook.h"
#include "core/model/DeviceChoice.h"
#include "ui/panels/labs/GradeView.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/FolderField.h"
#include "ui/widgets/RowTable.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QSplitter>

namespace kernelpad {
namespace {

using Task = LabRequest::Task;

constexpr std::size_t mostRemarks = 5;

} // namespace

InstructorDialog::InstructorDialog(const AppState &state, QWidget *parent)
    : QDialog(parent)
    , m_state(state)
    , m_lab(new FolderField(QStringLiteral("gradedLab"), tr("The lab's folder"), {}))
    , m_handout(new FolderField(QStringLiteral("handout"), tr("Folder for the handout"), {}))
    , m_submissions(new FolderField(QStringLiteral("submissions"), tr("Folder of submissions"), {}))
    , m_grades(new FolderField(QStringLiteral("grades"), tr("Folder for the grades"), {}))
    , m_stop(new QPushButton(tr("Stop")))
    , m_feedback(new QPushButton(tr("Open the Feedback")))
    , m_progress(new QProgressBar)
    , m_status(new LineLabel(QStringLiteral("gradingState")))
    , m_banner(new Banner(QStringLiteral("gradingBanner")))
    , m_students(new RowTable(QStringLiteral("students")))
    , m_grade(new GradeView(QStringLiteral("studentCases")))
{
    setWindowTitle(tr("Validate, Hand Out and Grade"));
    m_students->setAccessibleName(tr("Submissions"));
    m_stop->setObjectName(QStringLiteral("stopGrading"));
    auto *results = new QSplitter;
    results->addWidget(m_students);
    results->addWidget(m_grade);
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
    resize(QSize(1000, 620).boundedTo(screen()->availableSize() * 0.9));

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_stop, &QPushButton::clicked, &m_runner, &LabRunner::stop);
    connect(m_feedback, &QPushButton::clicked, this,
            [this] { m_banner->openOutside(feedbackPathIn(m_shown->folder, *chosen())); });
    connect(m_students, &RowTable::choiceChanged, this, &InstructorDialog::showChosen);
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
    const auto addButton = [&](const QString &title, Task task) {
        grid->addWidget(m_starters.emplace_back(new QPushButton(title)), grid->rowCount() - 1, 2);
        connect(m_starters.back(), &QPushButton::clicked, this, [this, task] { start(task); });
    };
    addRow(tr("&Lab"), m_lab, tr("a folder with a lab.toml; the course is in %1").arg(qPath(courseFolder())));
    addButton(tr("&Validate"), Task::Validate);
    addRow(tr("&Handout"), m_handout, tr("a new folder, for the lab without its solution and hidden cases"));
    addButton(tr("&Write the Handout"), Task::Handout);
    addRow(tr("&Submissions"), m_submissions, tr("a folder of NAME.cl, NAME.cu, NAME.kpsub or NAME/…"));
    addButton(tr("&Grade"), Task::Grade);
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
        m_request = {task,       readLab(lab()),          *m_state.devices().current(),
                     {},         m_submissions->folder(), (task == Task::Handout ? m_handout : m_grades)->folder(),
                     isSandboxed};
        m_request.peers = peersOf(m_request.device, m_state.devices().platforms());
        m_runner.start(m_request);
    });
    m_banner->say(Severity::Error, sentence(outcome.message));
}

void InstructorDialog::refresh()
{
    const bool isBusy = m_runner.isBusy();
    const std::array fields{m_lab, m_handout, m_submissions};
    for (std::size_t index = 0; index < m_starters.size(); ++index)
        m_starters[index]->setEnabled(!isBusy && !lab().empty() && !fields.at(index)->folder().empty());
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
        rows.push_back({{qString(grade->submission.name), row},
                        {qString(formatScore(grade->score(), m_shown->lab->points())), grade->score(), true},
                        {.text = textOf(grade->verdict()), .tone = toneOf(grade->verdict())},
                        {qString(grade->firstFailure() ? grade->firstFailure()->labCase->name : "")}});
    }
    m_students->setRows({tr("Name"), tr("Points"), tr("First failure"), tr("In the case")}, std::move(rows), 0,
                        Qt::AscendingOrder);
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
    const std::filesystem::path folder = m_request.task == Task::Handout ? m_request.out
                                         : m_shown                       ? m_shown->folder
                                                                         : "";
    QStringList lines{
        outcome.status == Status::Cancelled ? tr("Stopped. Nothing was written.")
        : !outcome.ok()                     ? sentence(outcome.message)
        : m_request.task == Task::Validate
            ? tr("The lab is sound: the solution passes, and the starter and the wrong answers fail as they should.")
        : m_request.task == Task::Handout
            ? tr("The handout is in %1.").arg(qPath(folder))
            : tr("Graded %1. The gradebook and the feedback are in %2.")
                  .arg(qString(formatCount(m_shown->total, "submission")), qPath(folder))};
    const std::vector<Diagnostic> remarks = m_shown ? m_shown->remarks : std::vector<Diagnostic>();
    for (std::size_t index = 0; index < std::min(remarks.size(), mostRemarks); ++index)
        lines += sentence(shortened(remarks[index].message, 400));
    if (remarks.size() > mostRemarks)
        lines += tr("And %1 more.").arg(remarks.size() - mostRemarks);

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
