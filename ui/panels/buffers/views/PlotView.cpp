#include "ui/panels/buffers/views/PlotView.h"

#include "core/model/display/Envelope.h"
#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

namespace kernelpad {
namespace {

/// Up to this many, a line's points are drawn as dots.
constexpr std::size_t fewDots = 100;
/// How far from a point the pointer may be, in pixels.
constexpr double reach = 40;

} // namespace

PlotView::PlotView(QWidget *parent)
    : Chart(QStringLiteral("plot"), parent)
    , m_marker(new QCPItemTracer(&plot()))
{
    setAccessibleName(tr("The buffer as a plot"));
    plot().setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    m_marker->setStyle(QCPItemTracer::tsCircle);
    m_marker->setSize(11);
    m_marker->setLayer(QStringLiteral("overlay"));

    // The legend has a column of its own, where it covers no values.
    QCPLegend *legend = plot().legend;
    auto *side = new QCPLayoutInset;
    plot().plotLayout()->addElement(0, 1, side);
    plot().plotLayout()->setColumnSpacing(0);
    plot().plotLayout()->setColumnStretchFactor(1, 0.001);
    side->addElement(legend, Qt::AlignTop | Qt::AlignLeft);
    legend->setBorderPen(Qt::NoPen);
    legend->setBrush(Qt::NoBrush);
    legend->setIconSize(16, 10);
    legend->setRowSpacing(0);

    connect(plot().xAxis, qOverload<const QCPRange &>(&QCPAxis::rangeChanged), this, [this] {
        if (!m_isAdjusting) {
            m_fits = false;
            render();
        }
    });
}

bool PlotView::isScatter() const
{
    return m_against && *m_against < subject().series.values.type.lanes.size();
}

void PlotView::setAgainst(std::optional<std::size_t> lane)
{
    if (std::exchange(m_against, lane) != lane)
        redraw(true);
}

void PlotView::fit()
{
    redraw(true);
}

void PlotView::redraw(bool isAnotherShape)
{
    m_fits = m_fits || isAnotherShape;
    m_lines.clear();
    applyChartTheme(plot(), font());
    const Qt::Orientations moves = isScatter() ? Qt::Horizontal | Qt::Vertical : Qt::Horizontal;
    plot().axisRect()->setRangeDrag(moves);
    plot().axisRect()->setRangeZoom(moves);
    plot().xAxis->setTicker(isScatter() ? QSharedPointer<QCPAxisTicker>::create()
                                        : QSharedPointer<CountTicker>::create());
    if (!hasSubject() || isAnotherShape)
        showLines();
    render();
}

std::vector<PlotView::Line> PlotView::linesOf(const Subject &subject, std::uint64_t first, std::uint64_t count,
                                              std::size_t stretches, const std::stop_token &stop)
{
    std::vector<std::size_t> lanes = subject.series.lanes(subject.lane);
    lanes.resize(std::min(lanes.size(), mostLines));
    std::vector<Line> lines;
    Line nonFinite{Line::Kind::NonFinite, subject.summary.unwritten > 0 ? tr("no number") : tr("NaN or inf")};
    const auto add = [&](Line line, const Series &series, std::size_t lane) {
        const Envelope envelope = envelopeOf(series, lane, first, count, stretches, stop);
        for (const Envelope::Point &point : envelope.points)
            line.dots.push_back({{point.element, lane}, double(point.element), point.value});
        for (std::size_t at = 0; line.kind == Line::Kind::Values && at < envelope.nonFinite.size(); ++at)
            nonFinite.dots.push_back({{envelope.nonFinite[at], lane}, double(envelope.nonFinite[at])});
        lines.push_back(std::move(line));
    };
    if (subject.expected && lanes.size() == 1)
        add({Line::Kind::Expected, tr("expected")}, {*subject.expected}, lanes[0]);
    for (const std::size_t lane : lanes) {
        const std::string &name = subject.series.values.type.lanes[lane].name;
        add({Line::Kind::Values, name.empty() ? tr("values") : qString(shortened(name, 16))}, subject.series, lane);
    }
    if (!nonFinite.dots.empty())
        lines.push_back(std::move(nonFinite));
    return lines;
}

PlotView::Line PlotView::pointsOf(const Subject &subject, std::size_t against)
{
    const std::uint64_t count = subject.series.values.count();
    const std::uint64_t step = (count - 1) / mostPoints + 1;
    const std::size_t lane = subject.lane.value_or((against + 1) % subject.series.values.type.lanes.size());
    Line line{Line::Kind::Values, qString(shortened(subject.series.values.type.lanes[lane].name, 16))};
    line.name += step > 1 ? tr(", 1 in %1").arg(step) : QString();
    for (std::uint64_t element = 0; element < count; element += step) {
        const Dot dot{{element, lane}, subject.series.at({element, against}), subject.series.at({element, lane})};
        if (std::isfinite(dot.x) && std::isfinite(dot.y))
            line.dots.push_back(dot);
    }
    return line;
}

void PlotView::render()
{
    if (!hasSubject())
        return;
    if (isScatter()) {
        m_lines = {pointsOf(subject(), *m_against)};
        showLines();
        return;
    }
    const auto last = double(subject().series.values.count() - 1);
    const QCPRange whole(-0.5, last + 0.5);
    QCPRange range = plot().xAxis->range();
    m_fits = m_fits || range.size() >= whole.size();
    range = m_fits ? whole
                   : QCPRange(range.lower, std::max(range.upper, range.lower + 2)).bounded(whole.lower, whole.upper);
    const QScopedValueRollback adjusting(m_isAdjusting, true);
    plot().xAxis->setRange(range);

    const auto first = static_cast<std::uint64_t>(std::max(range.lower, 0.0));
    const std::uint64_t count = static_cast<std::uint64_t>(std::min(std::ceil(range.upper), last)) - first + 1;
    const std::size_t stretches = std::max(width(), 400);
    background().run(count * subject().series.lanes(subject().lane).size(),
                     [=, this, shown = subject()](const std::stop_token &stop) {
                         return [this, lines = linesOf(shown, first, count, stretches, stop)] {
                             m_lines = lines;
                             showLines();
                         };
                     });
}

void PlotView::fitAxes()
{
    QCPRange x(HUGE_VAL, HUGE_VAL);
    x.upper = -HUGE_VAL;
    QCPRange y = x;
    for (const Line &line : m_lines) {
        for (std::size_t at = 0; line.kind != Line::Kind::NonFinite && at < line.dots.size(); ++at) {
            x.expand(line.dots[at].x);
            y.expand(line.dots[at].y);
        }
    }
    const QScopedValueRollback adjusting(m_isAdjusting, true);
    const auto fitAxis = [](QCPAxis *axis, const QCPRange &values) {
        const auto [low, high] = values.lower <= values.upper ? padded(values.lower, values.upper) : padded(0, 0);
        axis->setRange(low, high);
    };
    if (isScatter() && m_fits)
        fitAxis(plot().xAxis, x);
    if (!isScatter() || m_fits)
        fitAxis(plot().yAxis, y);
}

void PlotView::showLines()
{
    const Theme &theme = Theme::current();
    const std::array<QColor, mostLines> colours{theme.accent,  theme.literal,  theme.good,
                                                theme.keyword, theme.function, theme.text};
    fitAxes();
    plot().clearGraphs();
    for (std::size_t used = 0; Line & line : m_lines) {
        const bool isNonFinite = line.kind == Line::Kind::NonFinite;
        const bool isExpected = line.kind == Line::Kind::Expected;
        QList<QCPGraphData> data;
        for (Dot &dot : line.dots) {
            dot.y = isNonFinite ? plot().yAxis->range().upper - plot().yAxis->range().size() * 0.03 : dot.y;
            data.append({dot.x, dot.y});
        }
        QCPGraph *graph = plot().addGraph();
        graph->data()->set(data);
        graph->setName(line.name);
        graph->setPen(isExpected ? QPen(theme.muted, 1, Qt::DashLine)
                                 : QPen(isNonFinite ? theme.error : colours.at(used++)));
        graph->setLineStyle(isNonFinite || isScatter() ? QCPGraph::lsNone : QCPGraph::lsLine);
        graph->setAntialiased(line.dots.size() <= 4 * fewDots);
        if (isNonFinite)
            graph->setScatterStyle({QCPScatterStyle::ssCross, 7});
        else if (isScatter() || line.dots.size() <= fewDots)
            graph->setScatterStyle({isExpected ? QCPScatterStyle::ssCircle : QCPScatterStyle::ssDisc, isScatter() ? 3.0
                                                                                                      : isExpected
                                                                                                          ? 7.0
                                                                                                          : 5.0});
    }
    for (const CellMarks::Kind kind : CellMarks::kinds) {
        if (marks() && hasSubject())
            addMarks(kind);
    }
    QCPLegend *legend = plot().legend;
    legend->setVisible(m_lines.size() > 1 || (isScatter() && hasSubject()));
    legend->setFont(font());
    legend->setTextColor(theme.muted);
    legend->layout()->setMinimumSize(legend->visible() ? legend->minimumOuterSizeHint().width() : 0, 0);
    showSelected(false);
}

/// Of the marked cells in sight, at most about one for each pixel.
void PlotView::addMarks(CellMarks::Kind kind)
{
    const Series &series = subject().series;
    const std::uint64_t lanes = series.values.type.lanes.size();
    const QCPRange range = isScatter() ? QCPRange(0, double(series.values.count())) : plot().xAxis->range();
    const std::uint64_t end =
        std::min(series.values.count(), static_cast<std::uint64_t>(std::max(range.upper + 1, 0.0))) * lanes;
    const std::uint64_t gap = static_cast<std::uint64_t>(range.size() / std::max(width(), 400)) * lanes + 1;
    const std::vector<CellMarks::Run> &runs = marks()->runs(kind);
    QList<QCPGraphData> data;
    for (auto value = static_cast<std::uint64_t>(std::max(range.lower, 0.0)) * lanes;; value += gap) {
        const auto run = std::ranges::upper_bound(runs, value, {}, &CellMarks::Run::end);
        value = run == runs.end() ? end : std::max(value, run->first);
        if (value >= end)
            break;
        const Cell cell{value / lanes, isScatter() && !m_lines.empty() && !m_lines[0].dots.empty()
                                           ? m_lines[0].dots[0].cell.lane
                                           : subject().lane.value_or(value % lanes)};
        const double x = isScatter() ? series.at({cell.element, *m_against}) : double(cell.element);
        if (const double y = series.at(cell); std::isfinite(x))
            data.append({x, std::isfinite(y) ? y : plot().yAxis->range().lower});
    }
    if (data.isEmpty())
        return;
    constexpr std::array shapes{QCPScatterStyle::ssCross, QCPScatterStyle::ssDiamond, QCPScatterStyle::ssSquare,
                                QCPScatterStyle::ssTriangle};
    QCPGraph *graph = plot().addGraph();
    graph->data()->set(data);
    graph->setName(nameOf(kind));
    graph->removeFromLegend();
    graph->setLineStyle(QCPGraph::lsNone);
    graph->setScatterStyle({shapes.at(kind), QPen(colorOf(kind), 2), Qt::NoBrush, 9});
}

void PlotView::showSelected(bool reveal)
{
    const bool isShown = hasSubject() && selected();
    const Series &series = subject().series;
    if (isShown) {
        const std::uint64_t element = selected()->element;
        const std::size_t lane = isScatter() && !m_lines.empty() && !m_lines[0].dots.empty()
                                     ? m_lines[0].dots[0].cell.lane
                                     : subject().lane.value_or(selected()->lane);
        const QPointF at(isScatter() ? series.at({element, *m_against}) : double(element), series.at({element, lane}));
        m_marker->position->setCoords(std::isfinite(at.x()) ? at.x() : 0,
                                      std::isfinite(at.y()) ? at.y() : plot().yAxis->range().upper);
        if (reveal && !isScatter())
            plot().xAxis->setRange(at.x(), std::min<double>(plot().xAxis->range().size(), fewDots - 10),
                                   Qt::AlignCenter);
    }
    m_marker->setVisible(isShown);
    m_marker->setPen(QPen(Theme::current().text, 1.5));
    plot().replot(QCustomPlot::rpQueuedReplot);
}

std::optional<Chart::Hit> PlotView::hitAt(QPointF point) const
{
    const Dot *nearest = nullptr;
    double distance = reach;
    for (const Line &line : m_lines) {
        for (const Dot &dot : line.dots) {
            if (const double gap = QLineF(positionOf(dot.x, dot.y), point).length(); gap < distance) {
                distance = gap;
                nearest = &dot;
            }
        }
    }
    return nearest ? std::optional(Hit{nearest->cell, subject().describe(nearest->cell)}) : std::nullopt;
}

} // namespace kernelpad
