#include "ui/widgets/ChartStyle.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

namespace kernelpad {

double CountTicker::getTickStep(const QCPRange &range)
{
    return std::max(1.0, std::floor(QCPAxisTicker::getTickStep(range)));
}

QString CountTicker::getTickLabel(double tick, const QLocale &, QChar, int)
{
    return qString(formatCount(static_cast<std::uint64_t>(std::max(tick, 0.0))));
}

QVector<QString> DurationTicker::createLabelVector(const QVector<double> &ticks, const QLocale &locale, QChar format,
                                                   int precision)
{
    m_step = ticks.size() > 1 ? ticks[1] - ticks[0] : 0;
    return QCPAxisTicker::createLabelVector(ticks, locale, format, precision);
}

QString DurationTicker::getTickLabel(double tick, const QLocale &, QChar, int)
{
    if (tick <= m_step / 1000)
        return tick < -m_step / 1000 ? QString() : QStringLiteral("0");

    // Three digits, or as many as tell it from its neighbours.
    const int power = std::clamp(static_cast<int>(std::log10(tick * 1.0001)) / 3, 0, 3);
    const int digits =
        m_step > 0 ? static_cast<int>(std::floor(std::log10(tick)) - std::floor(std::log10(m_step))) + 2 : 3;
    return qString(kernelpad::format("{:.{}g} {}", tick / std::pow(1000.0, power), std::max(digits, 3),
                                     std::array{"ns", "µs", "ms", "s"}.at(power)));
}

void LogTicker::generate(const QCPRange &range, const QLocale &, QChar, int, QVector<double> &ticks,
                         QVector<double> *subTicks, QVector<QString> *labels)
{
    const double decades = std::log10(range.upper / range.lower);
    ticks.clear();
    if (decades < 0.8) {
        ticks = createTickVector(getTickStep(range), range);
    } else if (std::isfinite(decades)) {
        const std::vector<double> factors = decades < 2   ? std::vector{1.0, 2.0, 5.0}
                                            : decades < 3 ? std::vector{1.0, 3.0}
                                                          : std::vector{1.0};
        const int stride = static_cast<int>(decades / 7) + 1;
        for (auto power = static_cast<int>(std::floor(std::log10(range.lower))); power <= std::log10(range.upper);
             power += stride) {
            for (const double factor : factors)
                ticks += factor * std::pow(10.0, power);
        }
    }
    trimTicks(range, ticks, false);
    if (subTicks)
        subTicks->clear();
    if (labels) {
        labels->clear();
        std::ranges::transform(ticks, std::back_inserter(*labels), m_label);
    }
}

QSharedPointer<QCPAxisTicker> categoryTicker(const QStringList &labels, int most)
{
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (qsizetype index = 0; index < labels.size(); index += (labels.size() + most - 1) / most)
        ticker->addTick(double(index), labels[index].left(28));
    return ticker;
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
