#include "ui/widgets/RowTable.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QHeaderView>
#include <QSortFilterProxyModel>
#include <QStyle>

namespace kernelpad {
namespace {

constexpr int sortRole = Qt::UserRole;

} // namespace

void RowModel::setRows(const QStringList &headings, std::vector<Row> rows)
{
    const int before = rowCount();
    const int after = static_cast<int>(rows.size());
    if (headings != m_headings || after < before) {
        beginResetModel();
        m_headings = headings;
        m_rows = std::move(rows);
        endResetModel();
        return;
    }
    std::move(rows.begin(), rows.begin() + before, m_rows.begin());
    if (before > 0)
        emit dataChanged(index(0, 0), index(before - 1, columnCount() - 1));
    if (after > before) {
        beginInsertRows({}, before, after - 1);
        std::move(rows.begin() + before, rows.end(), std::back_inserter(m_rows));
        endInsertRows();
    }
}

int RowModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int RowModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_headings.size());
}

QVariant RowModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Item &item = m_rows.at(index.row()).at(index.column());
    switch (role) {
    case Qt::DisplayRole:
        return item.isNumber ? item.text + u' ' : item.text.simplified(); // Apart from the next column's text.
    case Qt::ToolTipRole: return asToolTip(item.toolTip.isEmpty() ? item.text : item.toolTip);
    case Qt::ForegroundRole: return Theme::current().colorOf(item.tone);
    case Qt::FontRole: return item.isNumber ? Theme::monospace() : QVariant();
    case Qt::TextAlignmentRole: return int((item.isNumber ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    case sortRole: return item.key ? QVariant(*item.key) : QVariant(item.text);
    default: return {};
    }
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole)
        return data(index(0, section), role);
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headings.value(section) : QVariant();
}

RowTable::RowTable(const QString &name, QWidget *parent)
    : QTableView(parent)
    , m_rows(new RowModel(this))
    , m_sorted(new QSortFilterProxyModel(this))
{
    m_sorted->setSourceModel(m_rows);
    m_sorted->setSortRole(sortRole);
    setModel(m_sorted);
    styleTable(this, name);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setAlternatingRowColors(true);
    setSortingEnabled(true);
    verticalHeader()->hide();
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setMinimumSectionSize(24);
    horizontalHeader()->setResizeContentsPrecision(100);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &RowTable::choiceChanged);
}

void RowTable::setRows(const QStringList &headings, std::vector<RowModel::Row> rows, int sortColumn,
                       Qt::SortOrder order)
{
    m_rows->setRows(headings, std::move(rows));
    if (std::exchange(m_headings, headings) != headings)
        sortByColumn(sortColumn, order);

    // Qt would leave room for a sort indicator in every heading. The last column takes what is left.
    const int margins = 2 * style()->pixelMetric(QStyle::PM_HeaderMargin) + 4;
    for (int column = 0; column + 1 < headings.size(); ++column) {
        const int forHeading = fontMetrics().size(0, headings[column]).width() + margins
                               + (column == horizontalHeader()->sortIndicatorSection() ? 20 : 0);
        setColumnWidth(column, std::max(forHeading, std::min(sizeHintForColumn(column) + 6, 330)));
    }
}

int RowTable::chosenRow() const
{
    const QModelIndexList rows = selectionModel()->selectedRows();
    return rows.isEmpty() ? -1 : m_sorted->mapToSource(rows.first()).row();
}

void RowTable::chooseRow(int row)
{
    setCurrentIndex(m_sorted->mapFromSource(m_rows->index(row, 0)));
}

} // namespace kernelpad
