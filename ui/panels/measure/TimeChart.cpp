#include "ui/panels/measure/TimeChart.h"

#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <qcustomplot.h>

namespace kernelpad {
namespace {

constexpr std::size_t binCount = 40;

/// Up to this many points, each is drawn as a large dot.
constexpr std::size_t fewPoints = 40;

} // namespace

TimeChart::TimeChart(QWidget *parent)
    : ChartView(QStringLiteral("timeChart"), tr("Kernel time by run, and its histogram"), parent)
    , m_histogramArea(new QCPAxisRect(&plot()))
    , m_binAxis(m_histogramArea->axis(QCPAxis::atLeft))
{
    QCPLayoutGrid *grid = plot().plotLayout();
    grid->addElement(0, 1, m_histogramArea);
    grid->setColumnStretchFactors({4, 1});
    grid->setColumnSpacing(0);
    auto *margins = new QCPMarginGroup(&plot());
    for (QCPAxisRect *area : plot().axisRects())
        area->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
    m_histogramArea->setMinimumMargins({0, 8, 10, 0});
    plot().axisRect()->setMinimumMargins({fontMetrics().horizontalAdvance(QStringLiteral("00.0 ms")) + 18, 8, 8, 0});
    plot().xAxis->grid()->setVisible(false);
    plot().yAxis->setTicker(QSharedPointer<DurationTicker>::create());

    QCPAxis *countAxis = m_histogramArea->axis(QCPAxis::atBottom);
    countAxis->setLabel(tr("how often"));
    countAxis->setLabelPadding(fontMetrics().height() + 7);
    for (QCPAxis *axis : {m_binAxis, countAxis})
        axis->setTicks(false);
    m_histogramArea->setRangeDrag({});
    m_histogramArea->setRangeZoom({});
    connect(plot().yAxis, qOverload<const QCPRange &>(&QCPAxis::rangeChanged), m_binAxis,
            qOverload<const QCPRange &>(&QCPAxis::setRange));
}

void TimeChart::setHistory(const SampleHistory &history)
{
    const bool isNew = std::exchange(m_profile, nullptr) || history.trace().size() <= 1;
    m_history = &history;
    redraw(isNew);
}

void TimeChart::setProfile(ProfilePtr profile)
{
    const bool isNew = std::exchange(m_history, nullptr) || !m_profile;
    m_profile = std::move(profile);
    redraw(isNew);
}

int TimeChart::pointCount() const
{
    return static_cast<int>(m_profile ? m_profile->samples.size() : m_history ? m_history->trace().size() : 0);
}

void TimeChart::draw()
{
    m_counts.clear();
    if (pointCount() > 0)
        m_profile ? drawProfile() : drawHistory();
}

/// A few slow runs must not flatten the rest, and the axis must not twitch with every batch.
void TimeChart::fitTimeAxis(const Distribution &times, double latest, double tail)
{
    tail = times.count() < 20 ? 0 : tail;
    const double low = std::min(times.quantile(tail), latest);
    const double high = std::max(times.quantile(1 - tail), latest);
    const double padding = std::max({(high - low) * 0.3, high * (m_profile ? 0.005 : 0.03), 2.0});
    const QCPRange wanted(std::max(0.0, low - padding), high + padding);
    const QCPRange current = plot().yAxis->range();
    if (tail == 0 || m_profile || !current.contains(low) || !current.contains(high)
        || current.size() > 2 * wanted.size())
        fit(plot().yAxis, wanted.lower, wanted.upper);
}

void TimeChart::drawHistory()
{
    const Theme &theme = Theme::current();
    const auto &trace = m_history->trace();
    QVector<double> runs;
    std::array<QVector<double>, 3> times;
    for (const SampleHistory::Point &point : trace) {
        runs += double(point.lastRun);
        times[0] += point.low;
        times[1] += point.high;
        times[2] += point.median;
    }
    QCPGraph *low = addLine(runs, times[0], Qt::NoPen);
    QCPGraph *high = addLine(runs, times[1], Qt::NoPen);
    high->setChannelFillGraph(low);
    high->setBrush(theme.tint(theme.accent, 0.2F));
    high->setAntialiasedFill(false);
    addLine(runs, times[2], QPen(theme.accent))
        ->setScatterStyle(
            QCPScatterStyle(trace.size() <= fewPoints ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssNone, 6));

    const double last = std::max(runs.last(), runs.first() + 9);
    const double gap = trace.size() <= fewPoints ? (last - runs.first()) * 0.03 : 0;
    const double median = m_history->kernel().median();
    addLine({runs.first() - gap, last + gap}, {median, median}, QPen(theme.muted, 1, Qt::DashLine));
    plot().xAxis->setTicker(QSharedPointer<CountTicker>::create());
    plot().xAxis->ticker()->setTickCount(4);
    plot().xAxis->setLabel(tr("run"));
    fit(plot().xAxis, runs.first() - gap, last + gap);
    fitTimeAxis(m_history->kernel(), trace.back().median, 0.05);
    drawHistogram(m_history->kernel());
}

void TimeChart::drawProfile()
{
    const Theme &theme = Theme::current();
    QVector<double> moments;
    QVector<double> times;
    Distribution distribution;
    for (const Profile::Point &point : m_profile->samples) {
        moments += point.at;
        times += point.time;
        distribution.add(std::llround(point.time));
    }
    const double end = std::max(moments.last(), 1e6);
    const QVector<double> span{-0.02 * end, 1.02 * end};
    const Interval &time = m_profile->timing.time;
    QCPGraph *low = addLine(span, {time.low, time.low}, Qt::NoPen);
    QCPGraph *high = addLine(span, {time.high, time.high}, Qt::NoPen);
    high->setChannelFillGraph(low);
    high->setBrush(theme.tint(theme.muted, 0.25F));

    QCPGraph *samples = addLine(moments, times, QPen(theme.accent));
    samples->setLineStyle(QCPGraph::lsNone);
    samples->setAntialiasedScatters(times.size() < 3000);
    samples->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, std::cmp_less_equal(times.size(), fewPoints) ? 6
                                                                      : times.size() < 1000                        ? 3
                                                                                            : 1.5));
    addLine(span, {time.median, time.median}, QPen(theme.text, 1, Qt::DashLine));

    plot().xAxis->setTicker(QSharedPointer<DurationTicker>::create());
    fit(plot().xAxis, span[0], span[1]);
    fitTimeAxis(distribution, time.median, 0.02);
    const auto hidden =
        std::ranges::count_if(times, [&](double value) { return !plot().yAxis->range().contains(value); });
    plot().xAxis->setLabel(
        hidden == 0 ? tr("time since the first sample")
                    : tr("time since the first sample; %1 above the chart").arg(qString(formatCount(hidden))));
    drawHistogram(distribution);
}

void TimeChart::drawHistogram(const Distribution &times)
{
    const QCPRange range = plot().yAxis->range();
    m_binned = {range.lower, range.upper};
    m_counts = times.histogram(range.lower, range.upper, binCount);
    auto *bars = new QCPBars(m_binAxis, m_histogramArea->axis(QCPAxis::atBottom));
    const double step = range.size() / binCount;
    for (std::size_t bin = 0; bin < binCount; ++bin)
        bars->addData(range.lower + (double(bin) + 0.5) * step, m_counts[bin]);
    bars->setWidth(step * 0.85);
    bars->setPen(Qt::NoPen);
    bars->setBrush(Theme::current().tint(Theme::current().accent, 0.7F));
    bars->valueAxis()->setRange(0, std::max(std::ranges::max(m_counts), 4.0));
}

QString TimeChart::tipAt(QPointF point) const
{
    if (m_counts.empty())
        return {};
    if (m_histogramArea->rect().contains(point.toPoint())) {
        const double step = (m_binned.second - m_binned.first) / binCount;
        const double bin = std::floor((m_binAxis->pixelToCoord(point.y()) - m_binned.first) / step);
        if (bin < 0 || bin >= binCount)
            return {};
        const auto count = static_cast<std::uint64_t>(m_counts[static_cast<std::size_t>(bin)]);
        return tr("%1 near %2")
            .arg(qString(formatCount(count, m_profile ? "sample" : "run")),
                 durationText(m_binned.first + (bin + 0.5) * step));
    }
    if (!plot().axisRect()->rect().contains(point.toPoint()))
        return {};
    if (m_profile) {
        const auto nearest = std::ranges::min_element(m_profile->samples, {}, [&](const Profile::Point &sample) {
            return (positionOf(sample.at, sample.time) - point).manhattanLength();
        });
        return tr("Sample %1: %2\nThe dashed line is the median, and the grey band its interval.")
            .arg(qString(formatCount(nearest - m_profile->samples.begin() + 1)), durationText(nearest->time));
    }
    const auto &batch = std::ranges::min(m_history->trace(), {}, [&](const SampleHistory::Point &p) {
        return std::abs(positionOf(double(p.lastRun), 0).x() - point.x());
    });
    const QString tip = tr("Run %1: %2").arg(qString(formatCount(batch.lastRun)), durationText(batch.median));
    return batch.low == batch.high ? tip
                                   : tr("%1, the median of its batch\nMiddle half %2 to %3")
                                         .arg(tip, durationText(batch.low), durationText(batch.high));
}

} // namespace kernelpad
