#include "ui/panels/buffers/views/LayoutView.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace kernelpad {
namespace {

/// Draws a row's bytes within the whole type: solid for data, hatched for padding, and an outline for what has members.
class ExtentDelegate : public QStyledItemDelegate
{
public:
    ExtentDelegate(const TypeLayout &layout, const std::vector<LayoutRow> &rows, QObject *parent)
        : QStyledItemDelegate(parent)
        , m_layout(layout)
        , m_rows(rows)
    {}

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const Theme &theme = Theme::current();
        const LayoutRow &row = m_rows.at(index.row());
        const QRectF whole = option.rect.adjusted(4, 4, -8, -4);
        const double byte = whole.width() / double(std::max<std::uint64_t>(m_layout.size, 1));
        painter->save();
        painter->fillRect(whole, theme.tint(theme.muted, 0.1F));
        painter->setPen(row.isPadding() ? theme.warning : theme.accent);
        painter->setBrush(row.isPadding() ? QBrush(theme.warning, Qt::BDiagPattern)
                          : row.isLeaf    ? QBrush(theme.tint(theme.accent, 0.6F))
                                          : QBrush());
        painter->drawRect(
            QRectF(whole.left() + double(row.offset) * byte, whole.top(), double(row.size) * byte, whole.height() - 1));
        painter->restore();
    }

private:
    const TypeLayout &m_layout;
    const std::vector<LayoutRow> &m_rows;
};

} // namespace

LayoutView::LayoutView(QWidget *parent)
    : QTableWidget(0, ColumnCount, parent)
{
    styleTable(this, QStringLiteral("layout"));
    setAccessibleName(tr("The layout of the type"));
    setHorizontalHeaderLabels({tr("Offset"), tr("Size"), tr("Member"), tr("Type"), tr("Bytes")});
    setItemDelegateForColumn(Extent, new ExtentDelegate(m_layout, m_rows, this));
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setShowGrid(false);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setStretchLastSection(true);
}

void LayoutView::setType(const TypeLayout &layout)
{
    if (layout == m_layout)
        return;
    setRowCount(0);
    m_layout = layout;
    m_rows = rowsOf(layout);
    setRowCount(static_cast<int>(m_rows.size()));
    for (int index = 0; const LayoutRow &row : m_rows) {
        const QStringList texts{QString::number(row.offset), QString::number(row.size),
                                QString(2 * row.depth, u' ') + (row.isPadding() ? tr("padding") : qString(row.name)),
                                qString(row.typeName)};
        for (int column = 0; column < texts.size(); ++column) {
            auto *item = new QTableWidgetItem(texts[column]);
            QFont font = Theme::monospace();
            font.setItalic(row.isPadding());
            item->setFont(font);
            item->setTextAlignment(Qt::AlignVCenter | (column <= Size ? Qt::AlignRight : Qt::AlignLeft));
            setItem(index, column, item);
        }
        ++index;
    }
    for (int column = 0; column < Extent; ++column) {
        resizeColumnToContents(column);
        setColumnWidth(column, columnWidth(column) + (column <= Size ? 0 : 12));
    }
}

QString LayoutView::summary() const
{
    std::uint64_t data = 0;
    const bool isCounted = m_layout.possiblePicks().empty() && attempt([&] {
                                                                   for (const Lane &lane : m_layout.flattened().lanes)
                                                                       data += sizeOf(lane.type);
                                                               }).ok();
    QString text = tr("%1: %2, aligned to %3")
                       .arg(qString(m_layout.typeName), qString(formatCount(m_layout.size, "byte")))
                       .arg(m_layout.alignment);
    if (!isCounted) // A union's padding depends on its member.
        return text;
    return data == m_layout.size
               ? tr("%1, with no padding").arg(text)
               : tr("%1, with %2 of padding").arg(text, qString(formatCount(m_layout.size - data, "byte")));
}

} // namespace kernelpad
