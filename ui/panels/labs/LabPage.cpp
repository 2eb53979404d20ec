#include "ui/panels/labs/LabPage.h"

#include "ui/panels/labs/GradeView.h"
#include "ui/state/AppState.h"
#include "ui/state/Course.h"
#include "ui/widgets/MarkdownView.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QScrollBar>
#include <QSplitter>
#include <QToolButton>

namespace kernelpad {

LabPage::LabPage(Course &course, const LabActions &actions, QWidget *parent)
    : QWidget(parent)
    , m_course(course)
    , m_title(new LineLabel(QStringLiteral("labTitle")))
    , m_status(new LineLabel(QStringLiteral("labState")))
    , m_instructions(new MarkdownView(QStringLiteral("instructions")))
    , m_grade(new GradeView(QStringLiteral("cases")))
    , m_open(new QPushButton(tr("Open This Case")))
    , m_next(new QPushButton(tr("Next Lab ›")))
    , m_results(makeResults())
    , m_splitter(new QSplitter(Qt::Vertical))
{
    auto *back = new QToolButton;
    back->setText(tr("‹ All Labs"));
    back->setAutoRaise(true);
    QFont bold = font();
    bold.setBold(true);
    m_title->setFont(bold);
    QBoxLayout *top = makeRow();
    top->addWidget(m_title, 1);
    top->addWidget(back);

    m_instructions->setAccessibleName(tr("Instructions"));
    m_splitter->addWidget(m_instructions);
    m_splitter->addWidget(m_results);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setSizes({4800, 5200});

    QBoxLayout *bottom = makeRow();
    for (QAction *action : {actions.check, actions.hint, actions.report, actions.submit}) {
        auto *button = new QToolButton;
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setMinimumHeight(m_open->sizeHint().height());
        bottom->addWidget(button);
        if (action == actions.hint)
            bottom->addStretch(1);
    }
    QBoxLayout *column = makeColumn(this);
    column->addLayout(top);
    column->addWidget(m_splitter, 1);
    column->addLayout(bottom);
    setFocusProxy(m_instructions);

    connect(back, &QToolButton::clicked, this, &LabPage::courseWanted);
    connect(&course, &Course::labChanged, this, &LabPage::showInstructions);
    connect(&course, &Course::hintShown, this, [this] {
        showInstructions();
        m_instructions->moveCursor(QTextCursor::End);
    });
    connect(&course.runner(), &LabRunner::changed, this, &LabPage::showState);
    connect(&course.state(), &AppState::statusChanged, this, &LabPage::showState);
    showState();
}

QWidget *LabPage::makeResults()
{
    auto *results = new QWidget;
    QBoxLayout *row = makeRow();
    row->addWidget(m_status, 1);
    row->addWidget(m_open);
    row->addWidget(m_next);
    QBoxLayout *column = makeColumn(results);
    column->addLayout(row);
    column->addWidget(m_grade, 1);
    m_open->setToolTip(tr("Loads the case's values into the tables, and shows where the kernel goes wrong"));
    connect(m_open, &QPushButton::clicked, this, &LabPage::openChosen);
    connect(m_next, &QPushButton::clicked, this, &LabPage::nextLabWanted);
    connect(m_grade, &GradeView::activated, this, &LabPage::openChosen);
    connect(m_grade, &GradeView::choiceChanged, this,
            [this] { m_open->setEnabled(m_grade->chosen() && m_grade->chosen()->plan); });
    return results;
}

void LabPage::showInstructions()
{
    const LabPtr &lab = m_course.lab();
    if (!lab)
        return;
    QString page = lab->instructions.empty() ? tr("This lab has no instructions.") : qString(lab->instructions);
    for (std::size_t index = 0; index < std::min(m_course.work().hintsShown, lab->hints.size()); ++index)
        page += QStringLiteral("\n\n## %1\n\n%2")
                    .arg(tr("Hint %1 of %2").arg(index + 1).arg(lab->hints.size()), qString(lab->hints[index]));
    m_title->say(qString(lab->setup.title), Tone::Normal);
    m_instructions->showPage(page, lab->folder);
}

void LabPage::showState()
{
    const LabRunner &runner = m_course.runner();
    const Grade *grade = m_course.grade();
    m_results->setVisible(grade || runner.isBusy());
    m_grade->setDisabled(runner.isBusy());
    const bool isDone = grade && !runner.isBusy() && !grade->firstFailure() && !m_course.isStale();
    m_next->setVisible(isDone && !m_course.nextLab().empty());
    m_open->setVisible(m_next->isHidden());
    if (runner.isBusy()) {
        m_status->say(tr("Checking… Stop (Shift+F5) ends it"), Tone::Normal);
        m_open->setEnabled(false);
        return;
    }
    m_grade->showGrade(runner.gradebook(), grade);
    if (!grade)
        return;
    const QString score = tr("%1 points").arg(qString(formatScore(grade->score(), runner.gradebook()->lab->points())));
    const Setup &setup = m_course.state().document().setup();
    if (m_course.isStale())
        m_status->say(tr("%1 before your changes · check again").arg(score), Tone::Warning);
    else if (setup.scriptText() != runner.gradebook()->lab->setup.scriptText())
        m_status->say(tr("%1, with the lab's own script").arg(score), Tone::Warning);
    else if (isDone && !runner.gradebook()->lab->solution) // A handout lacks the hidden cases.
        m_status->say(tr("✓ %1 · grading may add hidden cases").arg(score), Tone::Good);
    else
        m_status->say(grade->firstFailure() ? score : tr("✓ %1 · the lab is done").arg(score),
                      grade->firstFailure() ? Tone::Normal : Tone::Good);
}

void LabPage::openChosen()
{
    if (m_open->isEnabled())
        emit caseChosen(*m_grade->chosen());
}

} // namespace kernelpad
