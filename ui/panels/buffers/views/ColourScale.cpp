#include "ui/panels/buffers/views/ColourScale.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QPainter>

namespace kernelpad {
namespace {

using Mark = Raster::Mark;

constexpr int barThickness = 12;

/// None is on any of the scales.
QRgb colourOf(Mark mark)
{
    return mark == Mark::Unwritten  ? 0xFFB88A4A
           : mark == Mark::Wrong    ? 0xFFFF2A1A
           : mark == Mark::Nan      ? 0xFFFF3DFF
           : mark == Mark::Infinite ? 0xFF2BF0FF
                                    : 0;
}

std::array<QRgb, 256> blend(const std::vector<QColor> &stops)
{
    std::array<QRgb, 256> colours{};
    for (std::size_t level = 0; level < colours.size(); ++level) {
        const double position = double(level) / 255 * double(stops.size() - 1);
        const std::size_t stop = std::min(static_cast<std::size_t>(position), stops.size() - 2);
        const auto mix = [&](int (QColor::*channel)() const) {
            return qRound(std::lerp((stops[stop].*channel)(), (stops[stop + 1].*channel)(), position - double(stop)));
        };
        colours.at(level) = qRgb(mix(&QColor::red), mix(&QColor::green), mix(&QColor::blue));
    }
    return colours;
}

std::vector<std::size_t> colourLanesOf(const Subject &subject)
{
    const ElementType &type = subject.series.values.type;
    if (subject.lane || subject.series.base || type.lanes.size() < 3 || type.lanes.size() > 4)
        return {};
    std::vector<std::size_t> lanes;
    for (const auto *name : {"r", "g", "b"}) {
        if (const auto lane = type.laneNamed(name))
            lanes.push_back(*lane);
    }
    return lanes.size() == 3 ? lanes : std::vector<std::size_t>();
}

} // namespace

ColourScale::ColourScale(const Subject &subject, bool isGrey)
    : m_colourLanes(colourLanesOf(subject))
    , m_low(subject.summary.low)
    , m_high(subject.summary.high)
{
    const ElementType &type = subject.series.values.type;
    const ScalarType scalar = type.lanes[0].type;
    if (subject.series.base) {
        m_high = std::max(std::abs(m_low), std::abs(m_high));
        m_low = -m_high;
        const Theme &theme = Theme::current();
        m_colours = blend({theme.accent, theme.tint(theme.muted, 0.12F), theme.error});
    } else if (!m_colourLanes.empty()) {
        const bool hasOwnWhite = type.isNormalized || scalar == ScalarType::UChar || isFloating(scalar);
        m_low = std::min(m_low, 0.0);
        m_high = std::max(m_high, hasOwnWhite ? fullScaleOf(scalar) : 1);
        m_colours = blend({Qt::black, Qt::white});
    } else {
        // Lightness rises all the way, so the order can be read without telling the hues apart.
        m_colours = isGrey ? blend({Qt::black, Qt::white}) : blend({0x1C1240, 0x34508F, 0x1F9390, 0x6CC95A, 0xFBF05A});
    }
    for (const auto &[mark, occurs] : {std::pair{Mark::Wrong, subject.expected.has_value()},
                                       {Mark::Unwritten, subject.summary.unwritten > 0},
                                       {Mark::Nan, subject.summary.nans > 0},
                                       {Mark::Infinite, subject.summary.infinities > 0}}) {
        if (occurs)
            m_marks.push_back(mark);
    }
}

int ColourScale::levelOf(double value) const
{
    const double half = m_high / 2 - m_low / 2;
    return half > 0 ? qRound(255 * std::clamp((value / 2 - m_low / 2) / half, 0.0, 1.0)) : 128;
}

QImage ColourScale::imageOf(const Raster &raster) const
{
    QImage image(static_cast<int>(raster.width), static_cast<int>(raster.height), QImage::Format_ARGB32_Premultiplied);
    auto pixel = raster.pixels.begin();
    for (int y = 0; y < image.height(); ++y) {
        auto *line = reinterpret_cast<QRgb *>(image.scanLine(y));
        for (int x = 0; x < image.width(); ++x, ++pixel) {
            const auto &values = pixel->values;
            if (pixel->mark != Mark::Plain)
                line[x] = colourOf(pixel->mark);
            else if (m_colourLanes.empty())
                line[x] = m_colours.at(levelOf(values[0]));
            else
                line[x] = qRgb(levelOf(values[0]), levelOf(values[1]), levelOf(values[2]));
        }
    }
    return image;
}

int ColourScale::barWidth(const QFontMetrics &metrics)
{
    return barThickness + 6 + metrics.horizontalAdvance(QStringLiteral("-8.888e+88"));
}

void ColourScale::paintBar(QPainter &painter, const QRect &area) const
{
    const Theme &theme = Theme::current();
    const int line = painter.fontMetrics().height();
    const auto label = [&](int middle, const QString &text) {
        painter.setPen(theme.muted);
        painter.drawText(QRect(area.left() + barThickness + 6, middle - line / 2, area.width(), line), Qt::AlignVCenter,
                         text);
    };
    int bottom = area.bottom();
    for (const Mark mark : m_marks) {
        painter.fillRect(area.left(), bottom - (line + barThickness) / 2, barThickness, barThickness,
                         QColor(colourOf(mark)));
        label(bottom - line / 2, mark == Mark::Unwritten ? tr("unwritten")
                                 : mark == Mark::Wrong   ? tr("wrong")
                                 : mark == Mark::Nan     ? tr("NaN")
                                                         : tr("infinite"));
        bottom -= line + 2;
    }

    const QRect bar(area.left(), area.top() + line / 2, barThickness, bottom - area.top() - line);
    const bool isFlat = m_low == m_high;
    for (int y = 0; y < bar.height(); ++y)
        painter.fillRect(bar.left(), bar.bottom() - y, bar.width(), 1,
                         QColor(m_colours.at(isFlat ? 128 : y * 256 / bar.height())));
    painter.setPen(theme.line);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(bar.adjusted(-1, -1, 0, 0));
    if (!isFlat) {
        label(bar.top(), qString(format("{:.4g}", m_high)));
        label(bar.bottom(), qString(format("{:.4g}", m_low)));
    }
    if (isFlat || bar.height() > 3 * line)
        label(bar.center().y(), qString(format("{:.4g}", m_low / 2 + m_high / 2)));
}

} // namespace kernelpad
