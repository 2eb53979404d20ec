#pragma once

#include "core/model/display/Raster.h"
#include "ui/panels/buffers/views/Figure.h"

#include <QCoreApplication>
#include <QImage>

namespace kernelpad {

/// Maps a Subject's values to colours, and paints the colour bar and the key that explain them.
class ColourScale
{
    Q_DECLARE_TR_FUNCTIONS(ColourScale)

public:
    ColourScale() = default;
    /// A difference is blue below zero and red above it. Pixels keep their own colours.
    ColourScale(const Subject &subject, bool isGrey);

    /// The red, green and blue lanes if the subject is drawn in its own colours; otherwise empty.
    const std::vector<std::size_t> &colourLanes() const { return m_colourLanes; }
    bool hasMarks() const { return !m_marks.empty(); }
    QImage imageOf(const Raster &raster) const;
    static int barWidth(const QFontMetrics &metrics);
    void paintBar(QPainter &painter, const QRect &area) const;

private:
    /// The value's position on the scale, from 0 to 255.
    int levelOf(double value) const;

    std::vector<std::size_t> m_colourLanes;
    std::array<QRgb, 256> m_colours{};
    double m_low = 0;
    double m_high = 1;
    std::vector<Raster::Mark> m_marks; ///< The kinds of mark that occur.
};

} // namespace kernelpad
