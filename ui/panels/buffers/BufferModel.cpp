#include "ui/panels/buffers/BufferModel.h"

#include "core/base/Outcome.h"
#include "ui/panels/buffers/CellText.h"
#include "ui/widgets/Strings.h"

#include <bit>

namespace kernelpad {
namespace {

/// A buffer with longer rows is folded like a 1D one.
constexpr std::uint64_t maxColumns = 1 << 16;

} // namespace

void BufferModel::setView(BufferView view)
{
    if (view.shown.type != m_view.shown.type || view.shown.shape != m_view.shown.shape
        || view.hasCells() != m_view.hasCells()) {
        beginResetModel();
        m_view = std::move(view);
        m_page = 0;
        m_rows = rowsOnPage(0);
        endResetModel();
        return;
    }
    m_view = std::move(view);
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

void BufferModel::setFoldWidth(int columns)
{
    // Powers of two, so that a work-group's elements start a row.
    const int width = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(columns, 1))));
    if (width == m_foldWidth || !isFolded()) {
        m_foldWidth = width;
        return;
    }
    beginResetModel();
    m_foldWidth = width;
    m_page = 0;
    m_rows = rowsOnPage(0);
    endResetModel();
    emit pageChanged();
}

bool BufferModel::isFolded() const
{
    const Buffer &buffer = m_view.shown;
    return buffer.shape.size() < 2 || buffer.shape.back() * buffer.type.lanes.size() > maxColumns;
}

bool BufferModel::isSliced() const
{
    const Shape &shape = m_view.shown.shape;
    return shape.size() == 3 && !isFolded() && shape[0] <= INT_MAX && shape[1] <= rowsPerPage;
}

void BufferModel::setRadix(Radix radix)
{
    if (std::exchange(m_radix, radix) != radix && rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

std::string BufferModel::text(Cell cell, Radix radix) const
{
    const ScalarType type = m_view.shown.type.lanes[cell.lane].type;
    if (m_view.base || m_view.poison)
        return Series{m_view.shown, m_view.base, m_view.poison}.text(cell, radix);
    if (m_view.shown.bytes)
        return formatStored(type, m_view.shown.bytes->data() + m_view.shown.offsetOf(cell), radix);
    const auto number = m_view.preview(cell);
    std::array<std::byte, sizeof(double)> bytes{};
    if (number)
        store(type, *number, bytes.data());
    return number ? formatStored(type, bytes.data(), radix) : "?";
}

std::uint64_t BufferModel::pageLength() const
{
    return isSliced() ? m_view.shown.shape[1] : rowsPerPage;
}

std::uint64_t BufferModel::elementsPerRow() const
{
    const Buffer &buffer = m_view.shown;
    if (!isFolded())
        return buffer.shape.back();
    return buffer.type.lanes.size() > 1 ? 1 : std::min<std::uint64_t>(m_foldWidth, buffer.count());
}

std::uint64_t BufferModel::totalRows() const
{
    return m_view.hasCells() ? (m_view.shown.count() - 1) / elementsPerRow() + 1 : 0;
}

int BufferModel::rowsOnPage(int page) const
{
    return static_cast<int>(std::min(pageLength(), totalRows() - page * pageLength()));
}

int BufferModel::pageCount() const
{
    return static_cast<int>((totalRows() + pageLength() - 1) / pageLength());
}

void BufferModel::setPage(int page)
{
    if (page == m_page || page < 0 || page >= pageCount())
        return;
    // A reset would cost the view time for each of a million rows, and its place in a slice.
    const int wanted = rowsOnPage(page);
    if (wanted < m_rows) {
        beginRemoveRows({}, wanted, m_rows - 1);
        m_rows = wanted;
        endRemoveRows();
    }
    m_page = page;
    if (wanted > m_rows) {
        beginInsertRows({}, m_rows, wanted - 1);
        m_rows = wanted;
        endInsertRows();
    }
    emit dataChanged(index(0, 0), index(wanted - 1, columnCount() - 1));
    emit pageChanged();
}

QModelIndex BufferModel::reveal(Cell cell)
{
    const std::uint64_t row = cell.element / elementsPerRow();
    setPage(static_cast<int>(row / pageLength()));
    const std::uint64_t column = cell.element % elementsPerRow() * m_view.shown.type.lanes.size() + cell.lane;
    return index(static_cast<int>(row % pageLength()), static_cast<int>(column));
}

std::optional<Cell> BufferModel::cellAt(std::uint64_t row, std::uint64_t column) const
{
    if (std::cmp_greater_equal(column, columnCount()))
        return {};
    const std::size_t lanes = m_view.shown.type.lanes.size();
    const Cell cell{(m_page * pageLength() + row) * elementsPerRow() + column / lanes, column % lanes};
    return cell.element < m_view.shown.count() ? std::optional(cell) : std::nullopt;
}

int BufferModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : m_rows;
}

int BufferModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() || !m_view.hasCells() ? 0
                                                  : static_cast<int>(elementsPerRow() * m_view.shown.type.lanes.size());
}

bool BufferModel::isChanged(Cell cell) const
{
    return m_view.before && !m_view.shown.sameAt(cell, *m_view.before);
}

bool BufferModel::isWrong(Cell cell) const
{
    return m_view.expected && !matches(m_view.shown, *m_view.expected, cell, m_view.tolerance);
}

int BufferModel::marksOf(Cell cell) const
{
    int bits = 0;
    for (const CellMarks::Kind kind : CellMarks::kinds) {
        if (m_view.marks && m_view.marks->has(kind, cell.element * m_view.shown.type.lanes.size() + cell.lane))
            bits |= 1 << kind;
    }
    return bits;
}

QString BufferModel::describe(Cell cell) const
{
    QString text = qString(
        format("{} = {}", m_view.shown.subscript(cell), m_view.base ? m_view.shown.text(cell) : this->text(cell)));
    if (m_view.before)
        text +=
            isChanged(cell) ? tr("\nbefore the run: %1").arg(qString(m_view.before->text(cell))) : tr("\nunchanged");
    if (m_view.expected)
        text += tr("\nexpected: %1").arg(qString(m_view.expected->text(cell)));
    for (const CellMarks::Kind kind : CellMarks::kinds)
        text += marksOf(cell) & 1 << kind ? u'\n' + nameOf(kind) : QString();
    return text;
}

QVariant BufferModel::data(const QModelIndex &index, int role) const
{
    const auto found = index.isValid() ? cellAt(index.row(), index.column()) : std::nullopt;
    if (!found)
        return {};
    const Cell cell = *found;
    switch (role) {
    case Qt::DisplayRole: return qString(text(cell, m_radix));
    case Qt::EditRole: return qString(text(cell)).remove(QStringLiteral("unwritten"));
    case Qt::ToolTipRole: return describe(cell);
    case Qt::TextAlignmentRole: return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    case ChangedRole: return isChanged(cell);
    case WrongRole: return isWrong(cell);
    case MarksRole: return marksOf(cell);
    case EditedRole:
        return m_view.edited.contains({cell.element})
               || m_view.edited.contains({cell.element, m_view.shown.type.lanes[cell.lane].name});
    default: return {};
    }
}

QVariant BufferModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    const auto cell = orientation == Qt::Horizontal ? cellAt(0, section) : cellAt(section, 0);
    if (role != Qt::DisplayRole || !cell)
        return {};
    const Shape &shape = m_view.shown.shape;
    if (orientation == Qt::Vertical) {
        const std::uint64_t row = cell->element / elementsPerRow();
        if (isFolded())
            return QString::number(cell->element);
        return qString(shape.size() == 2 || isSliced() ? std::to_string(row % shape[shape.size() - 2])
                                                       : format("{}, {}", row / shape[1], row % shape[1]));
    }
    const std::string &lane = m_view.shown.type.lanes[cell->lane].name;
    const std::uint64_t column = cell->element % elementsPerRow();
    if (isFolded())
        return qString(lane.empty() ? format("+{}", column) : lane);
    return qString(lane.empty() ? std::to_string(column) : format("{}.{}", column, lane));
}

Qt::ItemFlags BufferModel::flags(const QModelIndex &index) const
{
    if (!index.isValid() || !cellAt(index.row(), index.column()))
        return {};
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, m_view.isEditable);
}

bool BufferModel::setData(const QModelIndex &index, const QVariant &value, int role)
{
    const auto cell = index.isValid() ? cellAt(index.row(), index.column()) : std::nullopt;
    if (role != Qt::EditRole || !cell || !m_view.isEditable || value.toString().trimmed().isEmpty())
        return false;
    const ScalarType type = m_view.shown.type.lanes[cell->lane].type;
    const Outcome outcome = attempt([&, at = *cell] { emit cellsEdited({{at, typedEdit(value.toString(), type)}}); });
    if (!outcome.ok())
        emit rejected(
            tr("Cell %1 is unchanged: %2.").arg(qString(m_view.shown.subscript(*cell)), qString(outcome.message)));
    return outcome.ok();
}

} // namespace kernelpad
