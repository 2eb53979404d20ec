#include "ui/panels/check/CostPage.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPushButton>

namespace kernelpad {

CostPage::CostPage(Inspector &inspector, QWidget *parent)
    : InspectorPage(inspector, parent)
    , m_totals(makeParagraph(QStringLiteral("totals")))
    , m_roofline(new QPushButton(tr("Show on the Roofline")))
    , m_table(new RowTable(QStringLiteral("costs")))
{
    m_table->setAccessibleName(tr("Cost by line"));
    QBoxLayout *row = makeRow();
    row->addWidget(m_totals, 1);
    row->addWidget(m_roofline, 0, Qt::AlignTop);
    QLabel *method = makeParagraph(
        {},
        tr("These count the source as it is written, before any optimisation. A vector is one load "
           "or store, and a multiply-add is two operations. Costly calls are divisions and functions such as exp."));
    method->setForegroundRole(QPalette::PlaceholderText);
    method->setContentsMargins(8, 4, 8, 4);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(row);
    column->addWidget(m_table, 1);
    column->addWidget(method);

    connect(m_roofline, &QPushButton::clicked, this, &CostPage::rooflineWanted);
    connect(m_table, &RowTable::choiceChanged, this, [this] {
        if (const int chosen = m_table->chosenRow(); chosen >= 0 && this->inspector().summary())
            pointOut(summary().launch.sourceOf(summary().tally.lines.at(chosen).line));
    });
}

void CostPage::refresh()
{
    const LineTally total = summary().total();
    const bool hasCounts = summary().hasCounts();
    std::string text =
        format("{}. That is {} of global memory", summary().countsText(), formatBytes(double(total.globalBytes)));
    if (total.flops > 0 && total.globalBytes > 0)
        text += format(", and {:.3g} operations for each byte", double(total.flops) / double(total.globalBytes));
    text += i18n(". On average {:.0f} % of the lanes are active", 100 * total.activeShare());
    if (!summary().script)
        text += i18n(", and the critical path has {}", formatCount(summary().tally.criticalPath, "step"));
    m_totals->setText(hasCounts ? sentence(text) : tr("There are no counts, since the simulation did not finish."));
    m_roofline->setEnabled(hasCounts && inspector().obstacle().isEmpty());

    std::vector<RowModel::Row> rows;
    for (const LineTally &line : hasCounts ? summary().tally.lines : std::vector<LineTally>())
        rows.push_back({lineItem(summary().launch, line.line),
                        countItem(line.executions),
                        countItem(line.globalLoads),
                        countItem(line.globalStores),
                        countItem(line.localLoads),
                        countItem(line.localStores),
                        countItem(line.flops),
                        countItem(line.costlyOperations()),
                        countItem(line.countOf(Operation::Barrier)),
                        {tr("%1 %").arg(qRound(100 * line.activeShare())), line.activeShare(), true,
                         line.activeShare() < 0.5 ? Tone::Warning : Tone::Normal}});
    m_table->setRows({tr("Line"), tr("Runs"), tr("Global\nloads"), tr("Global\nstores"),
                      tr("Local loads").replace(u' ', u'\n'), tr("Local stores").replace(u' ', u'\n'), tr("Flops"),
                      tr("Costly\ncalls"), tr("Barriers"), tr("Active\nlanes")},
                     rows, 0, Qt::AscendingOrder);
    for (int column = 0; column < m_table->model()->columnCount(); ++column) // The others then fit.
        m_table->setColumnHidden(column, !rows.empty() && std::ranges::all_of(rows, [&](const RowModel::Row &row) {
                                     return row[column].text.isEmpty();
                                 }));
}

} // namespace kernelpad
