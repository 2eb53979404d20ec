#include "ui/panels/labs/GradeView.h"

#include "ui/widgets/RowTable.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPlainTextEdit>

namespace kernelpad {

QString textOf(Verdict verdict)
{
    return (verdict == Verdict::Passed      ? QStringLiteral("✓ ")
            : verdict >= Verdict::NotGraded ? QStringLiteral("? ")
                                            : QStringLiteral("✗ "))
           + qString(wordsOf(verdict).title());
}

Tone toneOf(Verdict verdict)
{
    return verdict == Verdict::Passed                                        ? Tone::Good
           : verdict == Verdict::OverBudget || verdict >= Verdict::NotGraded ? Tone::Warning
                                                                             : Tone::Error;
}

GradeView::GradeView(const QString &name, QWidget *parent)
    : QWidget(parent)
    , m_cases(new RowTable(name))
    , m_details(makeLogView(name + QStringLiteral("Details")))
{
    m_cases->setAccessibleName(tr("Cases"));
    m_details->setAccessibleName(tr("Details of the case"));
    m_details->setFont(font());
    m_details->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    m_details->setBackgroundVisible(false);
    m_details->setMinimumHeight(3 * fontMetrics().lineSpacing());
    QBoxLayout *column = makeColumn(this);
    column->setSpacing(1);
    column->addWidget(m_cases);
    column->addWidget(m_details, 1);
    setFocusProxy(m_cases);
    connect(m_cases, &RowTable::choiceChanged, this, &GradeView::showDetails);
    connect(m_cases, &RowTable::activated, this, &GradeView::activated);
}

void GradeView::showGrade(const GradebookPtr &gradebook, const Grade *grade)
{
    const GradebookPtr old = std::exchange(m_gradebook, gradebook);
    if (std::exchange(m_grade, grade) == grade)
        return;
    std::vector<RowModel::Row> rows;
    for (std::size_t index = 0; grade && index < grade->cases.size(); ++index) {
        const CaseGrade &each = grade->cases[index];
        const QString name = qString(each.labCase->name);
        rows.push_back(
            {{QString::number(index + 1), double(index), true, Tone::Muted},
             {.text = textOf(each.verdict), .tone = toneOf(each.verdict)},
             {each.verdict >= Verdict::NotGraded ? QString() : qString(formatScore(each.score(), each.labCase->points)),
              each.score(), true},
             {each.labCase->isHidden ? tr("%1 (hidden)").arg(name) : name}});
    }
    constexpr std::size_t mostRowsShown = 6;
    const auto shown = static_cast<int>(std::min(rows.size(), mostRowsShown));
    m_cases->setRows({QStringLiteral("#"), tr("Verdict"), tr("Points"), tr("Case")}, std::move(rows), 0,
                     Qt::AscendingOrder);
    m_cases->setFixedHeight(m_cases->horizontalHeader()->sizeHint().height()
                            + shown * m_cases->verticalHeader()->defaultSectionSize());
    if (grade)
        m_cases->chooseRow(grade->firstFailure() ? static_cast<int>(grade->firstFailure() - grade->cases.data()) : 0);
    showDetails();
}

const CaseGrade *GradeView::chosen() const
{
    const int row = m_cases->chosenRow();
    return m_grade && row >= 0 && row < std::ssize(m_grade->cases) ? &m_grade->cases[row] : nullptr;
}

void GradeView::showDetails()
{
    CaseGrade shown = chosen() ? *chosen() : CaseGrade();
    shown.message = sentence(shown.message).toStdString();
    m_details->setPlainText(qString(shown.details()));
    emit choiceChanged();
}

} // namespace kernelpad
