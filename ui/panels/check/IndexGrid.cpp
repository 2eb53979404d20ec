#include "ui/panels/check/IndexGrid.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace kernelpad {
namespace {

constexpr int gridMargin = 6;
constexpr double largestCell = 34;
/// Smaller cells are not drawn one by one.
constexpr double smallestCell = 3;

QRectF atLeast(const QRectF &cell, double side)
{
    QRectF grown({}, cell.size().expandedTo({side, side}));
    grown.moveCenter(cell.center());
    return grown;
}

} // namespace

IndexGrid::IndexGrid(const QString &name, QWidget *parent)
    : QWidget(parent)
{
    setObjectName(name);
    setAccessibleName(tr("Launch"));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
    setMinimumHeight(fontMetrics().height() * 6);
}

void IndexGrid::setContents(Contents contents)
{
    m_contents = std::move(contents);
    setAccessibleName(m_contents.title);
    arrange();
}

QRectF IndexGrid::area() const
{
    return QRectF(rect()).adjusted(gridMargin, fontMetrics().height() + gridMargin, -gridMargin, -gridMargin);
}

IndexGrid::Arrangement IndexGrid::arranged(std::uint64_t columns, std::uint64_t rows, std::uint64_t slicesAcross) const
{
    const std::uint64_t slicesDown = (m_contents.sizes[2] - 1) / slicesAcross + 1;
    const QSizeF room(area().width() / double(slicesAcross), area().height() / double(slicesDown));
    const double gap = m_contents.sizes[2] > 1 ? std::min(6.0, std::min(room.width(), room.height()) / 5) : 0;
    const QSizeF most((room.width() - gap) / double(columns), (room.height() - gap) / double(rows));
    // Square, unless that leaves them too thin to be seen.
    const double side = std::clamp(std::min(most.width(), most.height()), 4 * smallestCell, largestCell);
    const QSizeF cell = most.boundedTo({side, side});
    return {
        columns, rows, slicesAcross, cell, {cell.width() * double(columns) + gap, cell.height() * double(rows) + gap}};
}

void IndexGrid::arrange()
{
    const auto sideOf = [](const Arrangement &each) { return std::min(each.cell.width(), each.cell.height()); };
    const Triple &sizes = m_contents.sizes;
    const bool isFolded = sizes[0] == count();
    m_arrangement = arranged(sizes[0], sizes[1], sizes[2]);
    // Powers of two, so that sub-groups start rows. The widest of the best is taken.
    for (std::uint64_t width = std::bit_floor(isFolded ? sizes[0] : sizes[2]); width > 0; width /= 2) {
        const Arrangement other =
            isFolded ? arranged(width, (sizes[0] - 1) / width + 1, 1) : arranged(sizes[0], sizes[1], width);
        m_arrangement = sideOf(other) > sideOf(m_arrangement) ? other : m_arrangement;
    }
    update();
}

QRectF IndexGrid::rectOf(std::uint64_t cell) const
{
    const Arrangement &how = m_arrangement;
    const std::uint64_t slice = cell / (how.columns * how.rows);
    const std::uint64_t sliceRow = slice / how.slicesAcross;
    const std::uint64_t row = cell / how.columns % how.rows;
    return {area().topLeft()
                + QPointF(double(slice % how.slicesAcross) * how.slice.width()
                              + double(cell % how.columns) * how.cell.width(),
                          double(sliceRow) * how.slice.height() + double(row) * how.cell.height()),
            how.cell};
}

std::optional<std::uint64_t> IndexGrid::cellAt(QPointF point) const
{
    const Arrangement &how = m_arrangement;
    if (!area().contains(point) || how.cell.isEmpty())
        return {};
    point -= area().topLeft();
    const auto across = static_cast<std::uint64_t>(point.x() / how.slice.width());
    const auto down = static_cast<std::uint64_t>(point.y() / how.slice.height());
    const auto column = static_cast<std::uint64_t>(std::fmod(point.x(), how.slice.width()) / how.cell.width());
    const auto row = static_cast<std::uint64_t>(std::fmod(point.y(), how.slice.height()) / how.cell.height());
    const std::uint64_t cell = ((down * how.slicesAcross + across) * how.rows + row) * how.columns + column;
    return across < how.slicesAcross && column < how.columns && row < how.rows && cell < count() ? std::optional(cell)
                                                                                                 : std::nullopt;
}

void IndexGrid::paintCells(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const Contents &all = m_contents;
    const double gap = std::min(m_arrangement.cell.width(), m_arrangement.cell.height()) >= 2 * smallestCell ? 1 : 0;
    const bool hasIds =
        painter.fontMetrics().horizontalAdvance(QString::number(count() - 1)) + 3 <= m_arrangement.cell.width()
        && painter.fontMetrics().height() <= m_arrangement.cell.height();
    for (std::uint64_t cell = 0; cell < count(); ++cell) {
        const bool isFilled = !all.filled || std::ranges::binary_search(*all.filled, cell);
        const bool isChosen = cell >= all.chosen.first && cell < all.chosen.end;
        const float shade = all.filled || (all.band > 0 && cell / all.band % 2 == 1) ? 0.38F : 0.18F;
        const QRectF place = rectOf(cell).adjusted(0, 0, -gap, -gap);
        painter.fillRect(place, isChosen ? theme.accent
                                         : theme.tint(isFilled ? theme.accent : theme.muted, isFilled ? shade : 0.1F));
        painter.setPen(isChosen ? theme.base : isFilled ? theme.text : theme.muted);
        if (hasIds)
            painter.drawText(place, Qt::AlignCenter, QString::number(cell));
    }
}

void IndexGrid::paintOverview(QPainter &painter) const
{
    constexpr std::uint64_t mostDrawn = 20000;
    const Theme &theme = Theme::current();
    const std::uint64_t slices = m_contents.sizes[2];
    const std::uint64_t sliceSize = m_arrangement.columns * m_arrangement.rows;
    for (std::uint64_t slice = 0; slice < slices; slice += slices / mostDrawn + 1)
        painter.fillRect(rectOf(slice * sliceSize) | rectOf((slice + 1) * sliceSize - 1),
                         theme.tint(m_contents.filled ? theme.muted : theme.accent, 0.18F));
    const std::size_t filled = m_contents.filled ? m_contents.filled->size() : 0;
    for (std::size_t index = 0; index < filled; index += filled / mostDrawn + 1)
        painter.fillRect(atLeast(rectOf((*m_contents.filled)[index]), 2), theme.tint(theme.accent, 0.55F));
    for (std::uint64_t cell = m_contents.chosen.first; cell < m_contents.chosen.end; ++cell)
        painter.fillRect(atLeast(rectOf(cell), smallestCell), theme.accent);
}

void IndexGrid::paintEvent(QPaintEvent *)
{
    const Theme &theme = Theme::current();
    QPainter painter(this);
    painter.fillRect(rect(), theme.base);
    painter.setPen(hasFocus() ? theme.text : theme.muted);
    painter.drawText(rect().adjusted(gridMargin, 2, 0, 0), Qt::AlignTop,
                     fontMetrics().elidedText(m_contents.title, Qt::ElideRight, width() - gridMargin));
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.8);
    painter.setFont(small);
    if (std::min(m_arrangement.cell.width(), m_arrangement.cell.height()) >= smallestCell)
        paintCells(painter);
    else
        paintOverview(painter);

    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.error, 2));
    for (const std::uint64_t cell : m_contents.faulty)
        painter.drawEllipse(atLeast(rectOf(cell).adjusted(1, 1, -2, -2), 7));
    painter.setPen(QPen(theme.text, 2));
    if (m_contents.current)
        painter.drawRect(atLeast(rectOf(*m_contents.current).adjusted(0, 0, -1, -1), 7));
}

void IndexGrid::resizeEvent(QResizeEvent *)
{
    arrange();
}

bool IndexGrid::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const auto cell = m_contents.describe ? cellAt(help->pos()) : std::nullopt;
    QToolTip::showText(help->globalPos(), cell ? asToolTip(m_contents.describe(*cell)) : QString(), this);
    return true;
}

void IndexGrid::mousePressEvent(QMouseEvent *event)
{
    if (const auto cell = cellAt(event->position()); cell && event->button() == Qt::LeftButton)
        emit picked(*cell);
}

void IndexGrid::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    if (key < Qt::Key_Left || key > Qt::Key_Down) {
        QWidget::keyPressEvent(event);
        return;
    }
    const std::uint64_t distance = key == Qt::Key_Left || key == Qt::Key_Right ? 1 : m_arrangement.columns;
    const std::uint64_t cell = !m_contents.current ? 0
                               : key <= Qt::Key_Up ? *m_contents.current - distance
                                                   : *m_contents.current + distance;
    if (cell < count())
        emit picked(cell);
}

} // namespace kernelpad
