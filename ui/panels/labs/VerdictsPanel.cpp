#include "ui/panels/labs/VerdictsPanel.h"

#include "ui/panels/labs/GradeView.h"
#include "ui/state/AppState.h"
#include "ui/state/Course.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPushButton>

namespace kernelpad {

VerdictsPanel::VerdictsPanel(Course &course, QWidget *parent)
    : QWidget(parent)
    , m_course(course)
    , m_status(new LineLabel(QStringLiteral("labState")))
    , m_results(new QWidget)
    , m_placeholder(
          makePlaceholder(tr("Complete the kernel, and choose Check My Work.\nThe verdict on each case appears here.")))
    , m_grade(new GradeView(QStringLiteral("cases")))
    , m_open(new QPushButton(tr("Open This Case")))
    , m_next(new QPushButton(tr("Next Lab ›")))
{
    QBoxLayout *row = makeRow();
    row->addWidget(m_status, 1);
    row->addWidget(m_open);
    row->addWidget(m_next);
    QBoxLayout *column = makeColumn(m_results);
    column->addLayout(row);
    column->addWidget(m_grade, 1);
    QBoxLayout *whole = makeColumn(this);
    whole->addWidget(m_results);
    whole->addWidget(m_placeholder);
    m_open->setToolTip(tr("Loads the case's values into the tables, and shows where the kernel goes wrong"));
    connect(m_open, &QPushButton::clicked, this, &VerdictsPanel::openChosen);
    connect(m_next, &QPushButton::clicked, this, &VerdictsPanel::nextLabWanted);
    connect(m_grade, &GradeView::activated, this, &VerdictsPanel::openChosen);
    connect(m_grade, &GradeView::choiceChanged, this,
            [this] { m_open->setEnabled(m_grade->chosen() && m_grade->chosen()->plan); });
    connect(&course.runner(), &LabRunner::changed, this, &VerdictsPanel::showState);
    connect(&course.state(), &AppState::statusChanged, this, &VerdictsPanel::showState);
    setFocusProxy(m_grade);
    showState();
}

void VerdictsPanel::showState()
{
    const LabRunner &runner = m_course.runner();
    const Grade *grade = m_course.grade();
    m_results->setVisible(grade || runner.isBusy());
    m_placeholder->setVisible(m_results->isHidden());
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
    if (!grade) {
        m_status->say({});
        m_open->setEnabled(false);
        return;
    }
    const QString score = tr("%1 points").arg(qString(formatScore(grade->score(), runner.gradebook()->lab->points())));
    const Setup &setup = m_course.state().document().setup();
    if (m_course.isStale())
        m_status->say(tr("%1 before your changes · check again").arg(score), Tone::Warning);
    else if (setup.scriptText() != runner.gradebook()->lab->setup.scriptText())
        m_status->say(tr("%1, with the lab's own script").arg(score), Tone::Warning);
    else if (isDone && !runner.gradebook()->lab->solution()) // A handout lacks the hidden cases.
        m_status->say(tr("✓ %1 · grading may add hidden cases").arg(score), Tone::Good);
    else
        m_status->say(grade->firstFailure() ? score : tr("✓ %1 · the lab is done").arg(score),
                      grade->firstFailure() ? Tone::Normal : Tone::Good);
}

void VerdictsPanel::openChosen()
{
    if (m_open->isEnabled())
        emit caseChosen(*m_grade->chosen());
}

} // namespace kernelpad
