#include "ui/charts/ChartStyle.h"

#include "ui/common/Strings.h"
#include "ui/common/Theme.h"

namespace kernelpad {

double CountTicker::getTickStep(const QCPRange &range)
{
    return std::max(1.0, std::floor(QCPAxisTicker::getTickStep(range)));
}

QString CountTicker::getTickLabel(double tick, const QLocale &, QChar, int)
{
    return qString(formatCount(static_cast<std::uint64_t>(std::max(tick, 0.0))));
}

void applyChartTheme(QCustomPlot &plot, const QFont &font)
{
    const Theme &theme = Theme::current();
    plot.setBackground(theme.base);
    for (const QCPAxisRect *area : plot.axisRects()) {
        for (QCPAxis *axis : area->axes()) {
            axis->setBasePen(QPen(theme.line));
            axis->setTickPen(QPen(theme.line));
            axis->setSubTickPen(Qt::NoPen);
            axis->setTickLabelColor(theme.muted);
            axis->setLabelColor(theme.muted);
            axis->setLabelFont(font);
            axis->setTickLabelFont(font);
            axis->grid()->setPen(QPen(theme.tint(theme.line, 0.55F)));
            axis->grid()->setZeroLinePen(Qt::NoPen);
        }
    }
}

} // namespace kernelpad
