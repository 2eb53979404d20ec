#include "ui/panels/measure/RooflinePanel.h"

#include "core/features/measure/Tables.h"
#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <qcustomplot.h>

namespace kernelpad {
namespace {

QString flopsText(double flops)
{
    return qString(formatRate(flops, "FLOP/s"));
}

} // namespace

RooflineChart::RooflineChart(const MeasurementStore &measurements, QWidget *parent)
    : ChartView(QStringLiteral("rooflineChart"), tr("Roofline"), parent)
    , m_measurements(measurements)
{
    plot().xAxis->setTicker(QSharedPointer<LogTicker>::create([](double value) { return QString::number(value); }));
    plot().xAxis->setLabel(tr("operations for each byte"));
    plot().yAxis->setTicker(QSharedPointer<LogTicker>::create(flopsText));
}

const Profile *RooflineChart::profile() const
{
    const ProfilePtr &latest = m_measurements.profile();
    return latest && latest->device == m_measurements.state().devices().current() ? latest.get() : nullptr;
}

std::vector<RooflineChart::Mark> RooflineChart::marks() const
{
    std::vector<Mark> all;
    const auto &device = m_measurements.state().devices().current();
    for (const Version &version : m_measurements.history().versions()) {
        const bool isLatest =
            profile() && std::llround(version.timing.time.median) == std::llround(profile()->timing.time.median);
        if (device && version.device == device->name && !isLatest)
            all.push_back({tr("v%1").arg(version.number), version.work, version.timing.time.median});
    }
    if (profile())
        all.push_back({qString(profile()->kernel.name), profile()->work, profile()->timing.time.median, true});
    std::erase_if(all, [](const Mark &mark) {
        return mark.work.flops <= 0 || mark.work.movedBytes() <= 0 || mark.nanoseconds <= 0;
    });
    return all;
}

void RooflineChart::drawRoof(double flops, const QString &kind, Qt::PenStyle style, const QRectF &area)
{
    const Theme &theme = Theme::current();
    const double bandwidth = m_measurements.ceilings()->bandwidth;
    const double ridge = flops / bandwidth;
    const double left = area.left() / 100;
    addLine({left, ridge, area.right() * 100}, {left * bandwidth, flops, flops}, QPen(theme.text, 1, style));
    addLabel({area.right(), flops}, flopsText(flops) + kind,
             Qt::AlignRight | (style == Qt::SolidLine ? Qt::AlignBottom : Qt::AlignTop), theme.text);
    addTip(QRectF(QPointF(ridge, flops), QPointF(area.right(), flops)),
           tr("The compute ceiling: %1%2\nIt is the limit from %3 operations for each byte.")
               .arg(flopsText(flops), kind)
               .arg(ridge, 0, 'g', 3));
}

void RooflineChart::draw()
{
    const auto &ceilings = m_measurements.ceilings();
    if (!ceilings)
        return;
    const Theme &theme = Theme::current();
    const double ridge = ceilings->singleFlops / ceilings->bandwidth;
    QRectF area(QPointF(ridge / 100, ceilings->singleFlops / 100), QPointF(ridge * 20, ceilings->singleFlops * 1.6));
    for (const Mark &mark : marks()) {
        const QPointF point = mark.point();
        area.setCoords(std::min(area.left(), point.x() / 1.5), std::min(area.top(), point.y() / 1.5),
                       std::max(area.right(), point.x() * 4), std::max(area.bottom(), point.y() * 1.5));
    }
    // Without a count of operations the kernel is somewhere on the line of the bandwidth that it reached.
    const double reached = profile() && profile()->work.flops <= 0
                               ? 1e9 * profile()->work.movedBytes() / std::max(profile()->timing.time.median, 1.0)
                               : 0;
    if (reached > 0)
        area.setTop(std::min(area.top(), ridge / 4 * reached));
    fitLogarithmic(plot().xAxis, area.left(), area.right());
    fitLogarithmic(plot().yAxis, area.top(), area.bottom());

    drawRoof(ceilings->singleFlops, {}, Qt::SolidLine, area);
    if (profile() && profile()->work.isDouble && ceilings->doubleFlops > 0)
        drawRoof(ceilings->doubleFlops, tr(" in doubles"), Qt::DashLine, area);
    const QPointF onSlope(ridge / 4, ceilings->singleFlops / 4);
    // Each of the two slopes has its label on the side away from the other.
    const Qt::Alignment above = Qt::AlignRight | Qt::AlignBottom;
    const Qt::Alignment below = Qt::AlignLeft | Qt::AlignTop;
    const bool isAboveRoof = reached > ceilings->bandwidth;
    addLabel(onSlope, qString(formatRate(ceilings->bandwidth, "B/s")), isAboveRoof ? below : above, theme.text);
    addTip({onSlope, onSlope}, tr("The memory ceiling: %1").arg(qString(formatRate(ceilings->bandwidth, "B/s"))));

    if (reached > 0) {
        const double end = std::min(ceilings->singleFlops / reached, area.right() * 100);
        addLine({area.left() / 100, end}, {area.left() / 100 * reached, end * reached},
                QPen(theme.accent, 1, Qt::DashLine));
        const double x = std::min(end / 8, ridge / 2);
        addLabel({x, x * reached}, qString(formatRate(reached, "B/s")), isAboveRoof ? above : below, theme.accent);
    }
    for (const Mark &mark : marks()) {
        const QPointF point = mark.point();
        const QColor color = mark.isLatest ? theme.accent : theme.muted;
        addLine({point.x()}, {point.y()}, QPen(color))
            ->setScatterStyle(QCPScatterStyle(mark.isLatest ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssCircle,
                                              mark.isLatest ? 9 : 6));
        addLabel(point, mark.name, (mark.isLatest ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter, color);
        addTip({point, point},
               QStringLiteral("%1: %2\n%3\n%4")
                   .arg(mark.name, durationText(mark.nanoseconds), qString(formatRates(mark.work, mark.nanoseconds)),
                        qString(ceilings->shareOf(mark.work, mark.nanoseconds).text())));
    }
}

RooflinePanel::RooflinePanel(MeasurementStore &measurements, QWidget *parent)
    : ChartPanel(measurements, parent)
    , m_stack(new QStackedWidget)
    , m_share(new LineLabel(QStringLiteral("share")))
    , m_hint(new LineLabel(QStringLiteral("rooflineHint")))
    , m_measure(new QPushButton)
    , m_count(new QPushButton(tr("Count")))
    , m_chart(new RooflineChart(measurements))
{
    auto *lines = new QVBoxLayout;
    lines->setSpacing(1);
    lines->addWidget(m_share);
    lines->addWidget(m_hint);
    QBoxLayout *row = makeRow();
    row->addLayout(lines, 1);
    m_count->setToolTip(tr("Have the simulator count the operations and the bytes, as Check does"));
    row->addWidget(m_count);
    row->addWidget(m_measure);
    m_stack->addWidget(makePlaceholder(tr("A roofline shows how far a kernel is from what the device can do.\nIts two "
                                          "ceilings, memory and arithmetic, are measured once and remembered.")));
    m_stack->addWidget(m_chart);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(row);
    column->addWidget(m_stack, 1);

    connect(m_measure, &QPushButton::clicked, this, [&measurements] { measurements.start(Study::Ceilings, true); });
    connect(m_count, &QPushButton::clicked, this, &RooflinePanel::countsWanted);
    connect(&measurements, &MeasurementStore::historyChanged, this, [this] { m_chart->redraw(true); });
    follow({Study::Profile, Study::Ceilings}, [this] { m_chart->redraw(); });
    followStatus([this] { refresh(); });
}

ChartPanel::Contents RooflinePanel::contents() const
{
    return {"roofline",
            measurements().ceilings() ? m_chart : nullptr,
            [this] { return csvOf(*measurements().ceilings(), m_chart->profile()); },
            {},
            m_chart->profile() ? QStringList{m_share->text(), m_hint->text()} : QStringList()};
}

void RooflinePanel::refresh()
{
    const auto &ceilings = measurements().ceilings();
    const Profile *profile = m_chart->profile();
    m_stack->setCurrentIndex(ceilings ? 1 : 0);
    m_measure->setText(ceilings ? tr("Measure Again") : tr("Measure the Ceilings"));
    m_measure->setEnabled(!measurements().isRunning(Study::Ceilings));
    m_count->setVisible(ceilings && profile
                        && ((profile->work.flops <= 0 && !profile->work.isCounted)
                            || (profile->work.isEstimate && !profile->work.areBytesCounted))
                        && !measurements().isStale(Study::Profile));
    m_count->setEnabled(!measurements().isRunning(Study::Check));
    if (!ceilings || !profile) {
        m_share->say(ceilings ? tr("Profile (F9) puts the kernel under these ceilings")
                              : tr("This device's ceilings are not known yet"),
                     Tone::Normal);
        m_hint->say(ceilings ? tr("The ceilings were measured on this device, with this driver")
                             : tr("Measuring them takes some seconds"));
        return;
    }
    const Workload &work = profile->work;
    if (work.isEstimate && !work.areBytesCounted && work.flops <= 0) {
        m_share->say(tr("The work of %1 is not known yet").arg(qString(profile->kernel.name)), Tone::Normal);
        m_hint->say(tr("Press Count to get its bytes and operations"));
        return;
    }
    const Ceilings::Share share = ceilings->shareOf(work, profile->timing.time.median);
    m_share->say((share.isMemoryBound && work.isEstimate ? tr("%1 reaches %2 (estimate)") : tr("%1 reaches %2"))
                     .arg(qString(profile->kernel.name), qString(share.text())),
                 Tone::Normal);
    if (measurements().isStale(Study::Profile))
        m_hint->say(tr("Stale: the kernel's place is from before the last change"), Tone::Warning);
    else if (share.fraction > 1 && share.isMemoryBound && work.areBytesCounted)
        m_hint->say(tr("Above the ceiling, since a cache serves many counted loads"));
    else if (share.fraction > 1)
        m_hint->say(profile->isCold || !share.isMemoryBound
                        ? tr("Above the ceiling: check the counts on the Measure tab")
                        : tr("A cache helps: choose cold caches on the Measure tab"),
                    Tone::Warning);
    else if (work.isCounted)
        m_hint->say(
            work.flops <= 0
                ? tr("The kernel has no FLOPs, so it is drawn as the dashed line")
                : tr("%1, by the simulator's counts").arg(qString(formatRates(work, profile->timing.time.median))));
    else
        m_hint->say(work.flops <= 0          ? tr("The kernel's FLOPs are unknown; press Count to plot it")
                    : work.movedBytes() <= 0 ? tr("The bytes moved are unknown; press Count to plot the kernel")
                                             : qString(formatRates(work, profile->timing.time.median)));
}

} // namespace kernelpad
