#include "ui/charts/TimeChart.h"

#include "ui/charts/ChartStyle.h"
#include "ui/common/Strings.h"
#include "ui/common/Widgets.h"

namespace kernelpad {
namespace {

constexpr std::size_t binCount = 40;
/// Up to this many points, each is drawn as a dot.
constexpr std::size_t fewPoints = 40;

class DurationTicker : public QCPAxisTicker
{
protected:
    double getTickStep(const QCPRange &range) override
    {
        // Labels have three digits, so closer ticks would read alike.
        const double finest = std::pow(10.0, std::floor(std::log10(std::max(range.upper, 100.0))) - 2);
        return std::ceil(QCPAxisTicker::getTickStep(range) / finest - 1e-9) * finest;
    }
    int getSubTickCount(double) override { return 0; }
    QString getTickLabel(double tick, const QLocale &, QChar, int) override
    {
        return tick <= 0 ? QStringLiteral("0") : qString(formatDuration(tick));
    }
};

} // namespace

TimeChart::TimeChart(QWidget *parent)
    : QWidget(parent)
    , m_plot(new QCustomPlot)
    , m_histogramArea(new QCPAxisRect(m_plot))
    , m_low(m_plot->addGraph())
    , m_high(m_plot->addGraph())
    , m_median(m_plot->addGraph())
    , m_overall(m_plot->addGraph())
    , m_bars(new QCPBars(m_histogramArea->axis(QCPAxis::atLeft), m_histogramArea->axis(QCPAxis::atBottom)))
{
    makeColumn(this)->addWidget(m_plot);
    m_plot->setAccessibleName(tr("Kernel time by run, and its histogram"));
    m_plot->setToolTip(
        tr("Each point is one run, or in Live the median of a batch of runs with its middle half shaded.\n"
           "The dashed line is the median of all runs, and the bars are their histogram."));
    m_high->setChannelFillGraph(m_low);
    setUpAxes();
    applyTheme();
}

void TimeChart::setUpAxes()
{
    QCPLayoutGrid *grid = m_plot->plotLayout();
    grid->addElement(0, 1, m_histogramArea);
    grid->setColumnStretchFactors({4, 1});
    grid->setColumnSpacing(0);
    auto *margins = new QCPMarginGroup(m_plot);
    for (QCPAxisRect *area : m_plot->axisRects()) {
        area->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
        area->setMinimumMargins({0, 8, 10, 0});
    }
    m_plot->axisRect()->setMinimumMargins({fontMetrics().horizontalAdvance(QStringLiteral("00.0 ms")) + 18, 8, 8, 0});

    m_plot->xAxis->setTicker(QSharedPointer<CountTicker>::create());
    m_plot->xAxis->ticker()->setTickCount(4);
    m_plot->xAxis->setLabel(tr("run"));
    m_plot->xAxis->grid()->setVisible(false);
    m_plot->yAxis->setTicker(QSharedPointer<DurationTicker>::create());
    m_plot->yAxis->ticker()->setTickCount(4);
    m_bars->valueAxis()->setLabel(tr("how often"));
    for (QCPAxis *axis : {m_bars->keyAxis(), m_bars->valueAxis()})
        axis->setTicks(false);
    m_bars->valueAxis()->setLabelPadding(fontMetrics().height() + 7);
    m_plot->xAxis->setLabelPadding(2);
}

void TimeChart::applyTheme()
{
    const Theme &theme = Theme::current();
    applyChartTheme(*m_plot, font());
    // Pens stay one pixel wide: wider ones are 13 times slower.
    m_median->setPen(QPen(theme.accent));
    m_overall->setPen(QPen(theme.muted, 1, Qt::DashLine));
    m_low->setPen(Qt::NoPen);
    m_high->setPen(Qt::NoPen);
    m_high->setBrush(theme.tint(theme.accent, 0.2F));
    m_high->setAntialiasedFill(false);
    m_bars->setPen(Qt::NoPen);
    m_bars->setBrush(theme.tint(theme.accent, 0.7F));
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void TimeChart::changeEvent(QEvent *event)
{
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        applyTheme();
}

int TimeChart::pointCount() const
{
    return m_median->dataCount();
}

/// One slow first run must not flatten the rest, and the axis must not twitch with every batch.
void TimeChart::fitTimeAxis(const SampleHistory &history)
{
    const Distribution &times = history.kernel();
    const double tail = times.count() < 20 ? 0 : 0.05;
    const double low = std::min(times.quantile(tail), history.trace().back().median);
    const double high = std::max(times.quantile(1 - tail), history.trace().back().median);
    const double padding = std::max({(high - low) * 0.3, high * 0.03, 2.0});
    const QCPRange wanted(std::max(0.0, low - padding), high + padding);
    const QCPRange current = m_plot->yAxis->range();
    if (tail == 0 || !current.contains(low) || !current.contains(high) || current.size() > 2 * wanted.size())
        m_plot->yAxis->setRange(wanted);
    m_bars->keyAxis()->setRange(m_plot->yAxis->range());
}

void TimeChart::setHistory(const SampleHistory &history)
{
    for (QCPGraph *graph : {m_low, m_high, m_median, m_overall})
        graph->data()->clear();
    m_bars->data()->clear();
    const auto &trace = history.trace();
    if (trace.empty())
        return;
    for (const SampleHistory::Point &point : trace) {
        m_low->addData(double(point.lastRun), point.low);
        m_high->addData(double(point.lastRun), point.high);
        m_median->addData(double(point.lastRun), point.median);
    }
    m_median->setScatterStyle(
        QCPScatterStyle(trace.size() <= fewPoints ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssNone, 6));
    const auto first = double(trace.front().lastRun);
    const double last = std::max(double(trace.back().lastRun), first + 9);
    const double gap = trace.size() <= fewPoints ? (last - first) * 0.03 : 0;
    m_plot->xAxis->setRange(first - gap, last + gap);
    const double median = history.kernel().median();
    m_overall->setData({first - gap, last + gap}, {median, median});
    fitTimeAxis(history);

    const QCPRange range = m_plot->yAxis->range();
    const std::vector<double> counts = history.kernel().histogram(range.lower, range.upper, binCount);
    const double step = range.size() / binCount;
    for (std::size_t bin = 0; bin < binCount; ++bin)
        m_bars->addData(range.lower + (double(bin) + 0.5) * step, counts[bin]);
    m_bars->setWidth(step * 0.85);
    m_bars->valueAxis()->setRange(0, std::max(std::ranges::max(counts), 4.0));
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace kernelpad
