#include "ui/panels/buffers/BufferTable.h"

#include "ui/panels/buffers/CellText.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

namespace kernelpad {
namespace {

/// The clipboard is served on the window's thread.
constexpr std::uint64_t maxClipboardCells = 1 << 20;
/// Each is an entry of its own in the project file and in every undo step.
constexpr std::uint64_t maxEditedCells = 1 << 16;

/// Marks cells by shape as well as by colour: a corner if changed, a frame if wrong, a line if typed in.
class CellDelegate : public TextDelegate
{
public:
    using TextDelegate::TextDelegate;

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const Theme &theme = Theme::current();
        const bool wrong = index.data(BufferModel::WrongRole).toBool();
        const bool changed = index.data(BufferModel::ChangedRole).toBool();
        const QRect &area = option.rect;
        if (wrong || changed)
            painter->fillRect(area, wrong ? theme.tint(theme.error) : theme.tint(theme.accent, 0.08F));
        TextDelegate::paint(painter, option, index);

        painter->save();
        if (changed) {
            painter->setPen(Qt::NoPen);
            painter->setBrush(wrong ? theme.error : theme.accent);
            painter->drawPolygon(QPolygon({{0, 0}, {-5, 0}, {0, 5}}).translated(area.topRight() + QPoint(1, 0)));
        }
        if (wrong) {
            painter->setPen(theme.tint(theme.error, 0.55F));
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(area.adjusted(0, 0, -1, -1));
        }
        if (index.data(BufferModel::EditedRole).toBool())
            painter->fillRect(area.left(), area.bottom() - 1, area.width(), 2, theme.warning);
        for (const CellMarks::Kind kind : CellMarks::kinds) {
            if (index.data(BufferModel::MarksRole).toInt() & 1 << kind)
                paintMark(*painter, area, kind);
        }
        painter->restore();
    }

protected:
    void initStyleOption(QStyleOptionViewItem *option, const QModelIndex &index) const override
    {
        TextDelegate::initStyleOption(option, index);

        option->textElideMode = Qt::ElideMiddle; // A cut-off exponent would make a number lie.
    }
};

/// The length of the longest of some cells from all over the buffer.
std::size_t typicalLength(const BufferModel &model)
{
    const Buffer &buffer = model.view().shown;
    constexpr std::uint64_t sampled = 256;
    constexpr std::size_t longestHeader = 24;
    const std::size_t lanes = buffer.type.lanes.size();
    const std::uint64_t count = buffer.valueCount();
    std::size_t length = 4;
    for (std::uint64_t step = 0; step < std::min(sampled, count); ++step) {
        for (const std::uint64_t index : {step, count - 1 - step * (count / sampled)})
            length = std::max(length, model.text({index / lanes, index % lanes}, model.radix()).size());
    }
    for (const Lane &lane : buffer.type.lanes)
        length = std::max(length, std::min(lane.name.size(), longestHeader) + (model.isFolded() ? 0 : 3));
    return length;
}

} // namespace

BufferTable::BufferTable(QWidget *parent)
    : QTableView(parent)
    , m_model(new BufferModel(this))
{
    setFont(Theme::monospace());
    setModel(m_model);
    styleTable(this, QStringLiteral("cells"));
    setAccessibleName(tr("Buffer contents"));
    setItemDelegate(new CellDelegate(this));
    setSelectionMode(ContiguousSelection);
    setEditTriggers(editTriggers() & ~SelectedClicked); // A click inside a selected block must shrink it.
    // A header asks, at every paint, whether each of its sections is wholly selected, which visits a million rows.
    horizontalHeader()->setSelectionModel(new QItemSelectionModel(m_model, this));
    verticalHeader()->setSelectionModel(new QItemSelectionModel(m_model, this));
    connect(m_model, &BufferModel::pageChanged, verticalHeader()->viewport(), qOverload<>(&QWidget::update));
    connect(m_model, &BufferModel::cellsEdited, this, &BufferTable::cellsEdited);
    connect(m_model, &BufferModel::rejected, this, [this](const QString &reason) { emit rejected(reason); });
}

void BufferTable::setView(BufferView view)
{
    m_model->setView(std::move(view));
    fitColumns();
}

void BufferTable::setRadix(Radix radix)
{
    if (radix != m_model->radix()) {
        m_model->setRadix(radix);
        fitColumns();
    }
}

void BufferTable::resizeEvent(QResizeEvent *event)
{
    QTableView::resizeEvent(event);
    // The event also comes when a scroll bar appears, in the middle of a reset of the model.
    if (std::exchange(m_fittedWidth, width()) != width())
        fitColumns();
}

void BufferTable::fitColumns()
{
    const BufferView &view = m_model->view();
    if (!view.hasCells() || isEditing())
        return;
    const qreal letter = QFontMetricsF(font()).horizontalAdvance(u'0');
    const auto widthFor = [&](std::size_t length) { return qCeil(letter * qreal(length)) + 14; };
    const int labels = widthFor(std::to_string(view.shown.count() - 1).size() + (view.shown.shape.size() > 2 ? 2 : 0));
    const int room = width() - labels - verticalScrollBar()->sizeHint().width();
    int cellWidth = widthFor(typicalLength(*m_model));
    // Eight columns where they fit, so that Before and After mostly fold alike.
    const auto kept = m_model->cellAt(currentIndex().row(), currentIndex().column());
    const bool hadCurrent = currentIndex().isValid();
    m_model->setFoldWidth(std::min(room / cellWidth, std::max(8, room / widthFor(11))));
    if (hadCurrent && kept && !currentIndex().isValid()) // It was folded anew.
        select(*kept);
    if (m_model->isFolded() && m_model->columnCount() > 0)
        cellWidth = std::clamp(room / m_model->columnCount(), cellWidth, std::max(cellWidth, widthFor(24)));
    verticalHeader()->setFixedWidth(labels);
    horizontalHeader()->setDefaultSectionSize(cellWidth);
}

void BufferTable::select(Cell cell)
{
    const QModelIndex index = m_model->reveal(cell);
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    scrollTo(index, PositionAtCenter);
}

void BufferTable::keyPressEvent(QKeyEvent *event)
{
    if (event->matches(QKeySequence::Copy))
        copy();
    else if (event->matches(QKeySequence::Paste))
        paste();
    else if (event->matches(QKeySequence::MoveToStartOfDocument) && m_model->view().hasCells())
        select({});
    else if (event->matches(QKeySequence::MoveToEndOfDocument) && m_model->view().hasCells())
        select({m_model->view().shown.count() - 1, m_model->view().shown.type.lanes.size() - 1});
    else if (event->matches(QKeySequence::Delete) && m_model->view().isEditable)
        fillSelection(QStringLiteral("0"));
    else
        QTableView::keyPressEvent(event);
}

QRect BufferTable::selectedArea() const
{
    QRect area;
    for (const QItemSelectionRange &range : selectionModel()->selection())
        area |= QRect(range.left(), range.top(), range.width(), range.height());
    return area.isEmpty() ? QRect(std::max(currentIndex().column(), 0), std::max(currentIndex().row(), 0), 1, 1) : area;
}

void BufferTable::copy()
{
    const QRect area = selectedArea();
    const Buffer &buffer = m_model->view().shown;
    if (std::uint64_t(area.width()) * area.height() > maxClipboardCells) {
        emit rejected(tr("At most %1 cells can be copied at once.").arg(qString(formatCount(maxClipboardCells))));
        return;
    }
    // The folds mean nothing to a spreadsheet, so whole rows of a 1D buffer become one column.
    const bool unfold = m_model->isFolded() && buffer.type.lanes.size() == 1 && area.width() == m_model->columnCount()
                        && area.height() > 1;
    QString text;
    for (int row = area.top(); row <= area.bottom(); ++row) {
        QStringList cells;
        for (int column = area.left(); column <= area.right(); ++column) {
            if (const auto cell = m_model->cellAt(row, column))
                cells += spreadsheetValue(m_model->text(*cell));
        }
        text += cells.join(unfold ? u'\n' : u'\t') + u'\n';
    }
    QApplication::clipboard()->setText(text);
}

void BufferTable::paste()
{
    if (!m_model->view().isEditable)
        return;
    if (const Outcome outcome = attempt([this] { pasteText(QApplication::clipboard()->text()); }); !outcome.ok())
        emit rejected(tr("Nothing was pasted: %1.").arg(qString(outcome.message)));
}

void BufferTable::pasteText(const QString &text)
{
    const PastedTable table(text);
    const Buffer buffer = m_model->view().shown;
    const QRect area = selectedArea();
    const std::size_t lanes = buffer.type.lanes.size();
    if (table.count() > maxClipboardCells)
        fail(Status::BadInput, "the limit is {} cells; save the numbers as a CSV file and fill from that",
             formatCount(maxClipboardCells));
    if (table.count() == 1) {
        fillSelection(
            qString(table.values([&](std::uint64_t) { return buffer.type.lanes[area.left() % lanes].type; })[0]));
        return;
    }

    // A block lands as a block. In a folded buffer, a row, a column or a block that is too wide runs on from cell to
    // cell.
    const Cell start = m_model->cellAt(area.top(), area.left()).value_or(Cell());
    const bool fitsAcross = std::cmp_less_equal(area.left() + table.columns(), m_model->columnCount());
    const bool runsOn =
        m_model->isFolded() && (!fitsAcross || (lanes == 1 && (table.columns() == 1 || area.topLeft().isNull())));
    const auto cellFor = [&](std::uint64_t index) -> std::optional<Cell> {
        if (!runsOn)
            return m_model->cellAt(area.top() + index / table.columns(), area.left() + index % table.columns());
        index += start.element * lanes + start.lane;
        return index < buffer.valueCount() ? std::optional(Cell{index / lanes, index % lanes}) : std::nullopt;
    };
    if (!cellFor(table.count() - 1)) {
        emit rejected(tr("The pasted %1 × %2 values do not fit from cell %3 on.")
                          .arg(table.rows())
                          .arg(table.columns())
                          .arg(qString(buffer.subscript(start))),
                      table.asBuffer(buffer.type));
    } else if (table.count() == buffer.valueCount()) {
        emit replaced(table.asBuffer(buffer.type, buffer.shape));
    } else if (table.count() > maxEditedCells) {
        emit rejected(
            tr("At most %1 cells can be pasted into part of a buffer.").arg(qString(formatCount(maxEditedCells))),
            table.asBuffer(buffer.type));
    } else {
        const auto cellOf = [&](std::uint64_t index) { return cellFor(index).value_or(start); };
        CellValues values;
        for (std::string &value :
             table.values([&](std::uint64_t index) { return buffer.type.lanes[cellOf(index).lane].type; }))
            values.emplace_back(cellOf(values.size()), std::move(value));
        emit cellsEdited(values);
    }
}

void BufferTable::fillSelection(const QString &text)
{
    const QRect area = selectedArea();
    if (std::uint64_t(area.width()) * area.height() > maxEditedCells) {
        emit rejected(tr("At most %1 cells can be set at once. Fill sets a whole buffer.")
                          .arg(qString(formatCount(maxEditedCells))));
        return;
    }
    CellValues values;
    for (int row = area.top(); row <= area.bottom(); ++row) {
        for (int column = area.left(); column <= area.right(); ++column) {
            if (const auto cell = m_model->cellAt(row, column))
                values.emplace_back(*cell, text.toStdString());
        }
    }
    emit cellsEdited(values);
}

} // namespace kernelpad
