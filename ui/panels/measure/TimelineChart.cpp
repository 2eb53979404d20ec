#include "ui/panels/measure/TimelineChart.h"

#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <qcustomplot.h>

namespace kernelpad {

namespace {

constexpr double barWidth = 0.62;

bool sharesRow(const Command &a, const Command &b)
{
    return a.kind == b.kind && a.name == b.name;
}

QString tipOf(const Command &command)
{
    QString tip = QStringLiteral("%1: %2").arg(qString(command.label()), durationText(double(command.duration())));
    if (command.bytes > 0 && command.duration() > 0)
        tip += TimelineChart::tr(" for %1, %2")
                   .arg(qString(formatBytes(double(command.bytes))),
                        qString(formatRate(1e9 * double(command.bytes) / double(command.duration()), "B/s")));
    if (command.isEstimate)
        tip += TimelineChart::tr(", estimated from a sample");
    if (command.count > 1)
        return tip
               + TimelineChart::tr("\nIn %1, too many to draw one by one")
                     .arg(qString(formatCount(command.count, "command")));
    if (command.line > 0)
        tip += TimelineChart::tr("\nFrom line %1 of the script").arg(command.line);
    return tip
           + TimelineChart::tr("\nQueued at %1\nSubmitted at %2\nStarted at %3\nEnded at %4")
                 .arg(durationText(double(command.queued)), durationText(double(command.submitted)),
                      durationText(double(command.start)), durationText(double(command.end)));
}

/// Many bars in one row, which QCPBars would stack. None is narrower than a pixel.
class Spans : public QCPAbstractItem
{
public:
    Spans(QCustomPlot *plot, std::vector<QRectF> areas, const QColor &color)
        : QCPAbstractItem(plot)
        , m_areas(std::move(areas))
        , m_color(color)
    {}

    double selectTest(const QPointF &, bool, QVariant *) const override { return -1; }

private:
    void draw(QCPPainter *painter) override
    {
        const auto pixelOf = [this](QPointF at) {
            return QPointF(mParentPlot->xAxis->coordToPixel(at.x()), mParentPlot->yAxis->coordToPixel(at.y()));
        };
        for (const QRectF &area : m_areas) {
            QRectF bar = QRectF(pixelOf(area.topLeft()), pixelOf(area.bottomRight())).normalized();
            bar.setWidth(std::max(1.0, bar.width() - 1)); // With a gap to the next.
            painter->fillRect(bar & QRectF(clipRect()), m_color);
        }
    }

    std::vector<QRectF> m_areas;
    QColor m_color;
};

} // namespace

TimelineChart::TimelineChart(QWidget *parent)
    : ChartView(QStringLiteral("timelineChart"), tr("Uploads, kernel and downloads over time"), parent)
{
    plot().xAxis->setTicker(QSharedPointer<DurationTicker>::create());
    plot().yAxis->setRangeReversed(true);
    plot().yAxis->grid()->setVisible(false);
    plot().axisRect()->setRangeDrag(Qt::Horizontal);
    plot().axisRect()->setRangeZoom(Qt::Horizontal);
}

void TimelineChart::setTimeline(Timeline timeline, bool isNew)
{
    m_timeline = std::move(timeline);
    m_totals = totalsOf(m_timeline);
    redraw(isNew);
}

void TimelineChart::draw()
{
    const Theme &theme = Theme::current();
    struct Phase
    {
        QString name;
        QColor color;
        double width;
    };
    const std::array<Phase, 5> phases{{{{}, Qt::transparent, 0.1},
                                       {tr("queued"), theme.tint(theme.muted, 0.7F), 0.12},
                                       {tr("submitted"), theme.tint(theme.muted, 0.35F), 0.34},
                                       {tr("transfer"), theme.function, barWidth},
                                       {tr("kernel"), theme.accent, barWidth}}};
    std::vector<QCPBars *> bars;
    for (const Phase &phase : phases) {
        auto *stacked = new QCPBars(plot().yAxis, plot().xAxis);
        stacked->setPen(QPen(phase.color)); // So that the shortest command still shows.
        stacked->setBrush(phase.color);
        stacked->setWidth(phase.width);
        stacked->setStackingGap(0);
        if (!bars.empty()) {
            stacked->moveAbove(bars.back());
            addToLegend(stacked, phase.name);
        }
        bars.push_back(stacked);
    }

    QStringList labels;
    double end = 1;
    for (const Command &command : m_totals) {
        const auto row = double(labels.size());
        end = std::max(end, double(command.end));
        labels += qString(command.label());
        if (command.count > 1) {
            labels.last() +=
                tr(" × %1 = %2").arg(qString(formatCount(command.count)), durationText(double(command.duration())));
            drawRepeated(command, row, phases.at(command.kind == Command::Kind::Kernel ? 4 : 3).color);
            continue;
        }
        bars[0]->addData(row, double(command.queued));
        bars[1]->addData(row, double(command.submitted - command.queued));
        bars[2]->addData(row, double(command.start - command.submitted));
        bars[command.kind == Command::Kind::Kernel ? 4 : 3]->addData(row, double(command.duration()));

        addTip(QRectF(QPointF(double(command.queued), row - 0.4), QPointF(double(command.end), row + 0.4)),
               tipOf(command));
    }
    plot().yAxis->setTicker(categoryTicker(labels));
    plot().yAxis->setRange(-0.6, double(labels.size()) - 0.4);

    fit(plot().xAxis, -0.01 * end, 1.02 * end);
}

void TimelineChart::drawRepeated(const Command &total, double row, const QColor &color)
{
    std::vector<QRectF> areas;
    for (const Command &command : m_timeline) {
        const double width = command.count > 1 ? barWidth / 4 : barWidth;
        if (sharesRow(command, total))
            areas.emplace_back(QPointF(double(command.start), row - width / 2),
                               QPointF(double(command.end), row + width / 2));
    }
    new Spans(&plot(), std::move(areas), color); // The plot owns it.
}

QString TimelineChart::tipAt(QPointF point) const
{
    const double row = std::round(plot().yAxis->pixelToCoord(point.y()));
    if (row < 0 || row >= double(m_totals.size()) || m_totals[std::size_t(row)].count == 1)
        return ChartView::tipAt(point);
    const double reach = plot().xAxis->pixelToCoord(point.x() + 3) - plot().xAxis->pixelToCoord(point.x());
    const double time = plot().xAxis->pixelToCoord(point.x());
    const Command *nearest = nullptr;
    double least = reach;
    for (const Command &command : m_timeline) {
        const double distance = std::max({double(command.start) - time, time - double(command.end), 0.0});
        if (distance < least && sharesRow(command, m_totals[std::size_t(row)]))
            std::tie(nearest, least) = std::pair(&command, distance);
    }
    return nearest ? tipOf(*nearest) : QString();
}

} // namespace kernelpad
