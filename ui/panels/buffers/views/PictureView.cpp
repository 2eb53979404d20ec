#include "ui/panels/buffers/views/PictureView.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QPainter>
#include <QWheelEvent>

namespace kernelpad {
namespace {

constexpr int margin = 6;
constexpr double largestScale = 160;
constexpr double zoomStep = 1.4;
/// A revealed cell is at least so large, to be told from its neighbours.
constexpr double revealedScale = 6;

} // namespace

PictureView::PictureView(QWidget *parent)
    : Figure(parent)
{
    setObjectName(QStringLiteral("picture"));
    setAccessibleName(tr("The buffer as an image"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
}

std::uint64_t PictureView::columns() const
{
    const Shape &shape = subject().series.values.shape;
    return shape.size() > 1 ? shape.back() : std::clamp<std::uint64_t>(m_options.foldWidth, 1, productOf(shape));
}

std::uint64_t PictureView::rows() const
{
    const Shape &shape = subject().series.values.shape;
    return shape.size() > 1 ? shape[shape.size() - 2] : (productOf(shape) - 1) / columns() + 1;
}

std::uint64_t PictureView::firstElement() const
{
    const Shape &shape = subject().series.values.shape;
    return shape.size() == 3 ? std::min(m_options.slice, shape[0] - 1) * rows() * columns() : 0;
}

QRect PictureView::pictureArea() const
{
    return rect().adjusted(margin, margin, -ColourScale::barWidth(fontMetrics()) - 2 * margin, -margin);
}

double PictureView::fittingScale() const
{
    const QSize room = pictureArea().size().expandedTo({1, 1});
    return std::min({room.width() / double(columns()), room.height() / double(rows()), largestScale});
}

QRectF PictureView::visibleCells() const
{
    const QRectF area = pictureArea();
    const QPointF start = (area.topLeft() - m_origin) / m_scale;
    const QPointF end = (area.bottomRight() - m_origin) / m_scale;
    return QRectF(QPointF(std::floor(start.x()), std::floor(start.y())),
                  QPointF(std::ceil(end.x()), std::ceil(end.y())))
           & QRectF(0, 0, double(columns()), double(rows()));
}

QRectF PictureView::rectOf(std::uint64_t element) const
{
    const std::uint64_t inSlice = element - firstElement();
    const std::uint64_t row = inSlice / columns();
    return {m_origin + QPointF(double(inSlice % columns()), double(row)) * m_scale, QSizeF(m_scale, m_scale)};
}

std::optional<Cell> PictureView::cellAt(QPointF point) const
{
    const QPointF at = (point + QPointF(0.5, 0.5) - m_origin) / m_scale - m_imageCells.topLeft();
    if (!hasSubject() || m_image.isNull() || isBusy() || !QRectF(pictureArea()).contains(point))
        return {};
    const double step = m_imageCells.width() / m_image.width();
    const QPoint pixel(qFloor(at.x() / step), qFloor(at.y() / step));
    if (!m_image.rect().contains(pixel))
        return {};
    const Raster::Pixel &found = m_raster.pixels[pixel.y() * m_raster.width + pixel.x()];
    return found.mark == Raster::Mark::Empty ? std::nullopt : std::optional(found.cell);
}

void PictureView::setOptions(const Options &options)
{
    const Options old = std::exchange(m_options, options);
    if (old != options)
        redraw(old.foldWidth != options.foldWidth);
}

void PictureView::redraw(bool isAnotherShape)
{
    m_fits = m_fits || isAnotherShape;
    if (isAnotherShape || !hasSubject()) {
        m_image = {};
        m_raster = {};
    }
    if (hasSubject())
        m_colours = ColourScale(subject(), m_options.isGrey);
    moveTo(m_origin);
}

void PictureView::fit()
{
    m_fits = true;
    moveTo(m_origin);
}

void PictureView::zoom(double factor, QPointF fixedPoint)
{
    const double old = std::exchange(m_scale, std::min(m_scale * factor, largestScale));
    m_fits = m_scale <= fittingScale();
    moveTo(fixedPoint - (fixedPoint - m_origin) * (m_scale / old));
}

/// What is smaller than the area stays in its middle, and what is larger leaves no gap.
void PictureView::moveTo(QPointF origin)
{
    update();
    if (!hasSubject())
        return;
    m_scale = m_fits ? fittingScale() : m_scale;
    const auto place = [&](double wanted, double start, double room, std::uint64_t cells) {
        const double spare = room - double(cells) * m_scale;
        return std::round(start + (spare >= 0 ? spare / 2 : std::clamp(wanted - start, spare, 0.0)));
    };
    const QRect area = pictureArea();
    m_origin = {place(origin.x(), area.left(), area.width(), columns()),
                place(origin.y(), area.top(), area.height(), rows())};
    render();
}

void PictureView::render()
{
    // Where one odd cell matters, no pixel of the raster is smaller than one of the screen, or it could fall between
    // two.
    const double perPixel = 1 / (m_scale * devicePixelRatioF());
    const bool isOddSought = subject().series.base || m_colours.hasMarks();
    const auto step = static_cast<std::uint64_t>(std::max(1.0, isOddSought ? std::ceil(perPixel - 1e-9) : perPixel));
    const QRectF cells = visibleCells();
    if (cells.isEmpty())
        return;
    const std::uint64_t left = static_cast<std::uint64_t>(cells.left()) / step * step;
    const std::uint64_t top = static_cast<std::uint64_t>(cells.top()) / step * step;
    const Subject &shown = subject();
    const bool isColour = !m_colours.colourLanes().empty();
    const RasterRequest request{shown.series,
                                isColour ? m_colours.colourLanes() : shown.series.lanes(shown.lane),
                                isColour,
                                shown.expected,
                                shown.tolerance,
                                firstElement() + top * columns() + left,
                                columns(),
                                static_cast<std::uint64_t>(cells.right()) - left,
                                static_cast<std::uint64_t>(cells.bottom()) - top,
                                step};
    background().run(request.columns * request.rows * request.lanes.size(), [=, this, colours = m_colours](
                                                                                const std::stop_token &stop) {
        const auto raster = std::make_shared<Raster>(rasterOf(request, stop));
        return [=, this, image = colours.imageOf(*raster)] {
            m_raster = std::move(*raster);
            m_image = image;
            m_imageCells = {double(left), double(top), double(m_raster.width * step), double(m_raster.height * step)};
            update();
            if (const auto cell = m_pointer && underMouse() ? cellAt(*m_pointer) : std::nullopt)
                emit pointed(subject().describe(*cell));
        };
    });
}

void PictureView::showSelected(bool reveal)
{
    update();
    if (!reveal)
        return;
    if (m_scale < revealedScale)
        zoom(revealedScale / m_scale, {});
    moveTo(m_origin + QRectF(pictureArea()).center() - rectOf(selected()->element).center());
}

void PictureView::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    const Theme &theme = Theme::current();
    painter.fillRect(rect(), theme.base);
    if (!hasSubject() || m_image.isNull()) {
        painter.setPen(theme.muted);
        painter.drawText(rect(), Qt::AlignCenter, tr("Drawing…"));
        return;
    }
    const QRect area = pictureArea();
    const QRectF whole(m_origin, (QSizeF(double(columns()), double(rows())) * m_scale).expandedTo({1, 1}));
    const int barLeft = qRound(std::min<double>(whole.right(), area.right())) + 2 * margin;
    m_colours.paintBar(painter, {barLeft, area.top(), width() - barLeft, area.height()});

    painter.setClipRect(whole & QRectF(area));
    painter.setRenderHint(QPainter::SmoothPixmapTransform,
                          m_imageCells.width() * m_scale * devicePixelRatioF() < m_image.width() - 1);
    painter.drawImage(QRectF(m_origin + m_imageCells.topLeft() * m_scale, m_imageCells.size() * m_scale), m_image);
    if (marks())
        paintMarks(painter);
    paintValues(painter);
    painter.setClipRect(area.adjusted(-margin, -margin, margin, margin));
    if (selected() && selected()->element - firstElement() < rows() * columns()) {
        const double gap = m_scale < revealedScale ? 4 : 0.5;
        const QRectF frame = rectOf(selected()->element).adjusted(-gap, -gap, gap, gap);
        painter.setPen(QPen(Qt::black, 3));
        painter.drawRect(frame);
        painter.setPen(QPen(Qt::white, 1));
        painter.drawRect(frame);
    }
}

void PictureView::forMarked(CellMarks::Kind kind, const std::function<void(std::uint64_t, std::uint64_t)> &visit) const
{
    const QRectF cells = visibleCells();
    const std::uint64_t lanes = subject().series.values.type.lanes.size();
    const std::vector<CellMarks::Run> &runs = marks()->runs(kind);
    for (auto row = static_cast<std::uint64_t>(cells.top()); double(row) < cells.bottom() && !runs.empty(); ++row) {
        const std::uint64_t start = firstElement() + row * columns() + static_cast<std::uint64_t>(cells.left());
        const std::uint64_t end = start + static_cast<std::uint64_t>(cells.width());
        for (auto run = std::ranges::upper_bound(runs, start * lanes, {}, &CellMarks::Run::end);
             run != runs.end() && run->first < end * lanes; ++run) {
            const std::uint64_t first = std::max(start, run->first / lanes);
            visit(first, std::min(end, (run->end - 1) / lanes + 1) - first);
        }
    }
}

void PictureView::paintMarks(QPainter &painter) const
{
    // Small cells are filled, and never so small as to be lost. An image takes millions of them faster than a painter.
    constexpr double framedScale = 12;
    constexpr int leastPixels = 2;
    QImage filled(size(), QImage::Format_ARGB32);
    filled.fill(Qt::transparent);
    for (const CellMarks::Kind kind : CellMarks::kinds) {
        const QRgb color = colorOf(kind).rgb();
        forMarked(kind, [&](std::uint64_t first, std::uint64_t count) {
            const QRectF cell = rectOf(first);
            for (std::uint64_t index = 0; m_scale >= framedScale && index < count; ++index) {
                painter.setPen(Qt::white); // It sets the mark off from any colour of the picture.
                painter.drawRect(rectOf(first + index));
                paintMark(painter, rectOf(first + index), kind);
            }
            const QRect area =
                QRect(cell.topLeft().toPoint(),
                      QSize(qCeil(double(count) * m_scale), qCeil(m_scale)).expandedTo({leastPixels, leastPixels}))
                & rect();
            for (int y = area.top(); m_scale < framedScale && y <= area.bottom(); ++y)
                std::fill_n(reinterpret_cast<QRgb *>(filled.scanLine(y)) + area.left(), area.width(), color);
        });
    }
    painter.drawImage(0, 0, filled);
}

/// Once the cells are large enough to hold them.
void PictureView::paintValues(QPainter &painter) const
{
    painter.setFont(Theme::monospace());
    const QFontMetrics metrics = painter.fontMetrics();
    if (m_scale < 2 * metrics.height() || isBusy() || !m_colours.colourLanes().empty())
        return;
    for (std::size_t index = 0; index < m_raster.pixels.size(); ++index) {
        const Raster::Pixel &pixel = m_raster.pixels[index];
        if (pixel.mark == Raster::Mark::Empty)
            continue;
        QString text = qString(subject().series.text(pixel.cell));
        for (int digits = 5; digits > 0 && metrics.horizontalAdvance(text) > m_scale - 2 * margin; --digits)
            text = qString(format("≈{:.{}g}", subject().series.at(pixel.cell), digits));
        const QRgb behind =
            m_image.pixel(static_cast<int>(index % m_raster.width), static_cast<int>(index / m_raster.width));
        painter.setPen(qGray(behind) > 135 ? Qt::black : Qt::white);
        if (metrics.horizontalAdvance(text) <= m_scale - 2 * margin)
            painter.drawText(rectOf(pixel.cell.element), Qt::AlignCenter, text);
    }
}

void PictureView::resizeEvent(QResizeEvent *)
{
    moveTo(m_origin);
}

void PictureView::wheelEvent(QWheelEvent *event)
{
    if (hasSubject())
        zoom(std::pow(zoomStep, event->angleDelta().y() / 120.0), event->position());
}

void PictureView::mousePressEvent(QMouseEvent *event)
{
    m_pressedAt = event->button() == Qt::LeftButton ? std::optional(event->position()) : std::nullopt;
}

void PictureView::mouseMoveEvent(QMouseEvent *event)
{
    m_pointer = event->position();
    if (m_pressedAt && !m_grip && (*m_pointer - *m_pressedAt).manhattanLength() >= QApplication::startDragDistance())
        m_grip = *m_pressedAt - m_origin;
    if (m_grip)
        moveTo(*m_pointer - *m_grip);
    const auto cell = cellAt(*m_pointer);
    emit pointed(cell ? subject().describe(*cell) : QString());
}

void PictureView::mouseReleaseEvent(QMouseEvent *event)
{
    if (const auto cell = m_pressedAt && !m_grip ? cellAt(event->position()) : std::nullopt)
        emit picked(*cell);
    m_pressedAt.reset();
    m_grip.reset();
}

void PictureView::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (cellAt(event->position()))
        emit opened();
}

void PictureView::keyPressEvent(QKeyEvent *event)
{
    const int key = hasSubject() ? event->key() : 0;
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom(key == Qt::Key_Minus ? 1 / zoomStep : zoomStep,
             selected() ? rectOf(selected()->element).center() : QRectF(pictureArea()).center());
    } else if (key >= Qt::Key_Left && key <= Qt::Key_Down) {
        Cell cell = selected().value_or(Cell{firstElement()});
        const std::uint64_t distance = key == Qt::Key_Left || key == Qt::Key_Right ? 1 : columns();
        cell.element = key <= Qt::Key_Up ? cell.element - distance : cell.element + distance;
        if (cell.element >= subject().series.values.count())
            return;
        emit picked(cell);
        emit pointed(subject().describe(cell));
        showSelected(!QRectF(pictureArea()).contains(rectOf(cell.element).center()));
    } else if (key == Qt::Key_Return) {
        emit opened();
    } else {
        Figure::keyPressEvent(event);
    }
}

} // namespace kernelpad
