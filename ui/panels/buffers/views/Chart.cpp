#include "ui/panels/buffers/views/Chart.h"

#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/Widgets.h"

namespace kernelpad {

Chart::Chart(const QString &name, QWidget *parent)
    : Figure(parent)
    , m_plot(new QCustomPlot)
{
    setObjectName(name);
    makeColumn(this)->addWidget(m_plot);
    m_plot->setLocale(QLocale::c());
    m_plot->setMinimumSize(1, 1); // It complains of no room at all, as it has for a moment when its panel comes back.
    m_plot->axisRect()->setMinimumMargins({0, 10, 24, 0});
    for (QCPAxis *axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setNumberFormat(QStringLiteral("g"));
        axis->setNumberPrecision(7);
        axis->ticker()->setTickCount(4);
    }
    connect(m_plot, &QCustomPlot::mousePress, this, [this](const QMouseEvent *event) { m_pressedAt = event->pos(); });
    connect(m_plot, &QCustomPlot::mouseRelease, this, [this](const QMouseEvent *event) {
        const bool isClick = (event->pos() - m_pressedAt).manhattanLength() < QApplication::startDragDistance();
        if (const auto hit = isClick && hasSubject() ? hitAt(event->position()) : std::nullopt)
            emit picked(hit->cell);
    });
    connect(m_plot, &QCustomPlot::mouseDoubleClick, this, &Figure::opened);
    connect(m_plot, &QCustomPlot::mouseMove, this, [this](const QMouseEvent *event) {
        const auto hit = hasSubject() ? hitAt(event->position()) : std::nullopt;
        emit pointed(hit ? hit->text : QString());
    });
}

QPointF Chart::positionOf(double x, double y) const
{
    return {m_plot->xAxis->coordToPixel(x), m_plot->yAxis->coordToPixel(y)};
}

std::pair<double, double> Chart::padded(double low, double high)
{
    // QCustomPlot ignores a range beyond these.
    constexpr double largest = 1e249;
    constexpr double narrowest = 1e-278;
    low = std::clamp(low, -largest, largest);
    high = std::clamp(high, -largest, largest);
    const double room = high > low ? std::max((high - low) * 0.06, narrowest) : std::max(std::abs(low) * 0.1, 1.0);
    return {low - room, high + room};
}

} // namespace kernelpad
