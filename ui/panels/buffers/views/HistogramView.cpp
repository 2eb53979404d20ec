#include "ui/panels/buffers/views/HistogramView.h"

#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

namespace kernelpad {
namespace {

/// Where a logarithmic axis starts, so that a count of 1 has a bar.
constexpr double lowestLogarithmic = 0.5;

} // namespace

HistogramView::HistogramView(QWidget *parent)
    : Chart(QStringLiteral("histogram"), parent)
    , m_bars(new QCPBars(plot().xAxis, plot().yAxis))
    , m_selectedBar(new QCPBars(plot().xAxis, plot().yAxis))
{
    setAccessibleName(tr("The buffer's histogram"));
    plot().xAxis->grid()->setVisible(false);
}

void HistogramView::setLogarithmic(bool isLogarithmic)
{
    if (std::exchange(m_isLogarithmic, isLogarithmic) != isLogarithmic)
        showBars();
}

double HistogramView::startOf(std::size_t bin) const
{
    const bool isOneValue = m_histogram.bins.size() == 1;
    return m_histogram.low + double(bin) * m_histogram.width
           - (m_histogram.isWhole ? 0.5
              : isOneValue        ? m_histogram.width / 2
                                  : 0);
}

std::optional<std::size_t> HistogramView::binAt(double value) const
{
    const double position = (value - startOf(0)) / m_histogram.width;
    if (m_histogram.bins.empty() || !(position >= 0 && position <= double(m_histogram.bins.size())))
        return {};
    return std::min(static_cast<std::size_t>(position), m_histogram.bins.size() - 1);
}

void HistogramView::redraw(bool)
{
    m_histogram = {};
    if (!hasSubject()) {
        showBars();
        return;
    }
    background().run(subject().series.values.valueCount(), [this, shown = subject()](const std::stop_token &stop) {
        return [this, histogram = histogramOf(shown.series, shown.lane, shown.summary, stop)] {
            m_histogram = histogram;
            showBars();
        };
    });
}

void HistogramView::showBars()
{
    const Theme &theme = Theme::current();
    applyChartTheme(plot(), font());
    m_bars->data()->clear();
    double tallest = 1;
    for (std::size_t bin = 0; bin < m_histogram.bins.size(); ++bin) {
        if (const auto count = double(m_histogram.bins[bin].count); count > 0) {
            m_bars->addData(startOf(bin) + m_histogram.width / 2, count);
            tallest = std::max(tallest, count);
        }
    }
    for (QCPBars *bars : {m_bars, m_selectedBar}) {
        bars->setWidth(m_histogram.width * (m_histogram.bins.size() > 100 ? 1 : 0.9));
        bars->setBaseValue(m_isLogarithmic ? lowestLogarithmic : 0);
        // The outline keeps the lowest bar in sight.
        bars->setPen(QPen(bars == m_bars ? theme.accent : theme.text));
        bars->setBrush(bars == m_bars ? theme.tint(theme.accent, 0.7F) : theme.text);
    }
    const auto [low, high] = padded(startOf(0), startOf(m_histogram.bins.size()));
    plot().xAxis->setRange(low, high);
    QCPAxis *counts = plot().yAxis;
    counts->setScaleType(m_isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    counts->setTicker(m_isLogarithmic ? QSharedPointer<QCPAxisTicker>(new QCPAxisTickerLog)
                                      : QSharedPointer<CountTicker>::create());
    counts->ticker()->setTickCount(4);
    counts->setRange(m_isLogarithmic ? QCPRange(lowestLogarithmic, tallest * 1.5)
                                     : QCPRange(-tallest * 0.02, tallest * 1.05));
    showSelected(false);
}

void HistogramView::showSelected(bool)
{
    m_selectedBar->data()->clear();
    const bool isCounted = hasSubject() && selected() && subject().lane.value_or(selected()->lane) == selected()->lane;
    if (const auto bin = isCounted ? binAt(subject().series.at(*selected())) : std::nullopt;
        bin && m_histogram.bins[*bin].count > 0)
        m_selectedBar->addData(startOf(*bin) + m_histogram.width / 2, double(m_histogram.bins[*bin].count));
    plot().replot(QCustomPlot::rpQueuedReplot);
}

std::optional<Chart::Hit> HistogramView::hitAt(QPointF point) const
{
    const auto bin = binAt(plot().xAxis->pixelToCoord(point.x()));
    if (!bin || m_histogram.bins[*bin].count == 0)
        return {};
    const auto &[count, first] = m_histogram.bins[*bin];
    const double from = m_histogram.low + double(*bin) * m_histogram.width;
    const double to = from + m_histogram.width - (m_histogram.isWhole ? 1 : 0);
    const std::string values = from == to || m_histogram.bins.size() == 1 ? "of " + subject().series.text(first)
                                                                          : format("from {:.7g} to {:.7g}", from, to);
    return Hit{first, qString(format("{} {}; the first is {}", formatCount(count, "value"), values,
                                     subject().series.values.subscript(first)))};
}

} // namespace kernelpad
