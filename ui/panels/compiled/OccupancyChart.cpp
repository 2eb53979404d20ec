#include "ui/panels/compiled/OccupancyChart.h"

#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/ShownLanguage.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <qcustomplot.h>

namespace kernelpad {
namespace {

constexpr std::uint64_t largestChartedGroup = 1024;

} // namespace

OccupancyChart::OccupancyChart(QWidget *parent)
    : ChartView(QStringLiteral("occupancyChart"), tr("Occupancy by group size"), parent)
{
    const auto sizes = QSharedPointer<QCPAxisTickerFixed>::create();
    sizes->setTickStep(128);
    sizes->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    plot().xAxis->setTicker(sizes);
    plot().yAxis->setLabel(tr("occupancy in %"));
}

void OccupancyChart::setCode(CompiledCodePtr code)
{
    m_code = std::move(code);
    redraw(true);
}

std::vector<std::pair<std::uint64_t, Occupancy>> OccupancyChart::points() const
{
    std::vector<std::pair<std::uint64_t, Occupancy>> points;
    for (std::uint64_t size = 32; m_code && size <= largestChartedGroup; size += 32) {
        if (const auto occupancy = m_code->occupancyFor(size))
            points.emplace_back(size, *occupancy);
    }
    return points;
}

void OccupancyChart::draw()
{
    const Theme &theme = Theme::current();
    QVector<double> sizes;
    QVector<double> shares;
    for (const auto &[size, occupancy] : points()) {
        const QPointF at(double(size), 100 * occupancy.share());
        sizes += at.x();
        shares += at.y();
        addTip({at, at}, tr("Groups of %1: %2").arg(size).arg(qString(occupancy.text())));
    }
    if (sizes.isEmpty())
        return;
    plot().xAxis->setLabel(tr("group size, with the same local memory"));
    addLine(sizes, shares, QPen(theme.accent))->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, 4));
    if (const auto own = m_code->occupancyFor(m_code->groupSize)) {
        const QPointF at(double(m_code->groupSize), 100 * own->share());
        addLine({at.x()}, {at.y()}, QPen(theme.warning, 2))
            ->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssCircle, 11));
        addLabel(at, tr("this launch"), (at.x() > 800 ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignBottom,
                 theme.warning);
    }
    fit(plot().xAxis, 0, largestChartedGroup + 32);
    fit(plot().yAxis, 0, 115);
}

} // namespace kernelpad
