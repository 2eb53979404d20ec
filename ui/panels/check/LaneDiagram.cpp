#include "ui/panels/check/LaneDiagram.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <set>

namespace kernelpad {
namespace {

constexpr int diagramMargin = 10;
constexpr double boxHeight = 20;
/// In boxes, between two sectors that are not neighbours.
constexpr double sectorGap = 0.4;

} // namespace

LaneDiagram::LaneDiagram(QWidget *parent)
    : QWidget(parent)
{
    setObjectName(QStringLiteral("lanes"));
    setAccessibleName(tr("Lanes against addresses"));
    setMouseTracking(true);
    setMinimumHeight(fontMetrics().height() * 11);
}

void LaneDiagram::showPattern(const TracedLaunch &launch, const AccessPattern &pattern)
{
    clear();
    m_model = launch.model;
    m_pattern = pattern;
    m_isLocal = launch.objects[pattern.object].space == AddressSpace::Local;
    for (const LaneAccess &access : pattern.example)
        m_cells += qString(launch.cellName(access.object, static_cast<std::int64_t>(access.offset), pattern.size));
    placeBoxes();
}

void LaneDiagram::clear()
{
    m_pattern = {};
    m_boxes.clear();
    m_cells.clear();
    m_pointed.reset();
    update();
}

void LaneDiagram::placeBoxes()
{
    constexpr std::uint64_t mostBytes = 256; // Of a large struct, the start tells enough.
    std::set<std::pair<std::uint32_t, std::uint64_t>> taken;
    for (const LaneAccess &access : m_pattern.example) {
        for (std::uint64_t number = access.offset / boxBytes();
             number * boxBytes() < access.offset + std::min<std::uint64_t>(m_pattern.size, mostBytes); ++number)
            taken.emplace(access.object, number);
    }
    std::vector<int> depths(m_model.banks);
    m_columns = m_isLocal ? m_model.banks : 0;
    for (const auto &[object, number] : taken) {
        if (m_isLocal) {
            m_boxes.push_back({object, number, double(number % m_model.banks), depths[number % m_model.banks]++});
            continue;
        }
        const bool isApart =
            !m_boxes.empty() && (m_boxes.back().object != object || m_boxes.back().number + 1 != number);
        m_boxes.push_back({object, number, m_columns + (isApart ? sectorGap : 0)});
        m_columns = m_boxes.back().column + 1;
    }
    m_rows = std::max(1, std::ranges::max(depths));
}

QRectF LaneDiagram::laneRect(std::uint32_t lane) const
{
    const double each = double(width() - 2 * diagramMargin) / m_model.lanes;
    return {diagramMargin + lane * each, fontMetrics().height() + 6.0, each, boxHeight};
}

QRectF LaneDiagram::boxRect(const Box &box) const
{
    const double room = width() - 2 * diagramMargin;
    const double each = std::min(room / m_columns, room / 4);
    const double bottom = height() - 2 * fontMetrics().height() - 6;
    const double tall = std::min(boxHeight, (bottom - laneRect(0).bottom()) * 0.65 / m_rows);
    return {diagramMargin + (room - each * m_columns) / 2 + box.column * each, bottom - (box.row + 1) * tall, each,
            tall};
}

std::vector<QRectF> LaneDiagram::bytesOf(const LaneAccess &access) const
{
    std::vector<QRectF> parts;
    const auto keyOf = [](const Box &box) { return std::pair(box.object, box.number); };
    const std::uint64_t end = access.offset + m_pattern.size;
    for (auto box = std::ranges::lower_bound(m_boxes, std::pair(access.object, access.offset / boxBytes()), {}, keyOf);
         box != m_boxes.end() && box->object == access.object && box->number * boxBytes() < end; ++box) {
        const QRectF whole = boxRect(*box);
        const std::uint64_t start = box->number * boxBytes();
        const auto xOf = [&](std::uint64_t byte) {
            return whole.left()
                   + whole.width() * double(std::clamp(byte, start, start + boxBytes()) - start) / double(boxBytes());
        };
        parts.emplace_back(QPointF(xOf(access.offset), whole.top()), QPointF(xOf(end), whole.bottom()));
    }
    return parts;
}

void LaneDiagram::paintLabels(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const QRectF text = QRectF(rect()).adjusted(diagramMargin, 3, -diagramMargin, -3);
    painter.setPen(theme.muted);
    painter.drawText(text, Qt::AlignTop, tr("Lanes"));
    painter.drawText(text, Qt::AlignBottom,
                     m_isLocal ? tr("Banks: each serves one word per pass")
                               : tr("Sectors of %1 bytes: each is fetched whole").arg(m_model.sectorBytes));
    painter.setPen(theme.text);
    painter.drawText(text, Qt::AlignTop | Qt::AlignRight,
                     m_pointed
                         ? tr("lane %1: %2").arg(m_pattern.example[*m_pointed].lane).arg(m_cells[qsizetype(*m_pointed)])
                         : m_cells.mid(0, 3).join(u", ") + (m_cells.size() > 3 ? tr(" …") : QString()));

    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.75);
    painter.setFont(small);
    // A label is left out where the last one is in its way.
    double free = 0;
    const auto label = [&](const QRectF &place, const QString &words, Qt::Alignment side) {
        const double length = painter.fontMetrics().horizontalAdvance(words);
        const double left = side == Qt::AlignLeft ? place.left() : place.center().x() - length / 2;
        if (left < free || left + length > width())
            return;
        painter.drawText(QRectF(left, place.top(), length, place.height()), Qt::AlignCenter | Qt::TextDontClip, words);
        free = left + length + (side == Qt::AlignLeft ? 12 : 2);
    };
    for (std::uint32_t lane = 0; lane < m_model.lanes; ++lane)
        label(laneRect(lane), QString::number(lane), Qt::AlignHCenter);
    free = 0;
    painter.setPen(theme.muted);
    const auto below = [&](double column) {
        const QRectF box = boxRect({.column = column});
        return QRectF(box.bottomLeft(), QSizeF(box.width(), fontMetrics().height()));
    };
    for (std::uint32_t bank = 0; m_isLocal && bank < m_model.banks; ++bank)
        label(below(bank), QString::number(bank), Qt::AlignHCenter);
    for (std::size_t index = 0; !m_isLocal && index < m_boxes.size(); ++index)
        label(below(m_boxes[index].column), tr("byte %1").arg(m_boxes[index].number * boxBytes()), Qt::AlignLeft);
}

void LaneDiagram::paintEvent(QPaintEvent *)
{
    const Theme &theme = Theme::current();
    QPainter painter(this);
    painter.fillRect(rect(), theme.base);
    if (m_boxes.empty())
        return;
    const QColor color = m_pattern.exampleCost.used > m_pattern.exampleCost.least ? theme.warning : theme.good;
    for (std::size_t index = 0; index < m_pattern.example.size(); ++index) {
        const LaneAccess &access = m_pattern.example[index];
        painter.fillRect(laneRect(access.lane), theme.tint(index == m_pointed ? theme.accent : color, 0.22F));
        for (const QRectF &part : bytesOf(access))
            painter.fillRect(part.adjusted(0, 0, std::max(0.0, 1.5 - part.width()), 0),
                             index == m_pointed ? theme.accent : theme.tint(color, 0.6F));
    }
    painter.setPen(theme.line);
    for (std::uint32_t lane = 0; lane < m_model.lanes; ++lane)
        painter.drawRect(laneRect(lane));
    for (std::uint32_t bank = 0; m_isLocal && bank < m_model.banks; ++bank)
        painter.drawRect(boxRect({.column = double(bank)}));
    painter.setPen(theme.muted);
    for (const Box &box : m_boxes)
        painter.drawRect(boxRect(box));

    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t index = 0; index < m_pattern.example.size(); ++index) {
        const QRectF lane = laneRect(m_pattern.example[index].lane);
        const std::vector<QRectF> parts = bytesOf(m_pattern.example[index]);
        painter.setPen(index == m_pointed ? QPen(theme.accent, 2) : QPen(theme.tint(color, 0.7F), 1));
        if (!parts.empty())
            painter.drawLine(QPointF(lane.center().x(), lane.bottom()),
                             QPointF(parts[0].center().x(), m_rows > 1 ? parts[0].center().y() : parts[0].top()));
    }
    paintLabels(painter);
}

void LaneDiagram::mouseMoveEvent(QMouseEvent *event)
{
    const auto isPointed = [&](const LaneAccess &access) {
        const auto has = [&](const QRectF &place) { return place.contains(event->position()); };
        return has(laneRect(access.lane)) || std::ranges::any_of(bytesOf(access), has);
    };
    const auto found = std::ranges::find_if(m_pattern.example, isPointed);
    m_pointed =
        found == m_pattern.example.end() ? std::nullopt : std::optional<std::size_t>(found - m_pattern.example.begin());
    update();
}

void LaneDiagram::leaveEvent(QEvent *)
{
    m_pointed.reset();
    update();
}

} // namespace kernelpad
