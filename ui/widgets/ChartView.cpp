#include "ui/widgets/ChartView.h"

#include "core/base/Files.h"
#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <qcustomplot.h>

namespace kernelpad {
namespace {

constexpr double tipReach = 12;
constexpr QSize smallestSaved(800, 450);

} // namespace

ChartView::ChartView(const QString &name, const QString &description, QWidget *parent)
    : QWidget(parent)
    , m_plot(new QCustomPlot)
{
    setObjectName(name);
    setAccessibleName(description);
    makeColumn(this)->addWidget(m_plot);
    m_plot->setLocale(QLocale::c());
    m_plot->setMinimumSize(1, 1); // It complains of no room at all, as it has for a moment when its panel comes back.
    m_plot->setAutoAddPlottableToLegend(false);
    m_plot->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    m_plot->axisRect()->setMinimumMargins({0, 10, 24, 0});
    for (QCPAxis *axis : {m_plot->xAxis, m_plot->yAxis})
        axis->setLabelPadding(2);

    connect(m_plot, &QCustomPlot::mouseWheel, this, [this] { m_isZoomed = true; });
    connect(m_plot, &QCustomPlot::mouseDoubleClick, this, [this] { redraw(true); });
    connect(m_plot, &QCustomPlot::mouseMove, this, [this](const QMouseEvent *event) {
        m_isZoomed = m_isZoomed || event->buttons().testFlag(Qt::LeftButton);
        QToolTip::showText(event->globalPosition().toPoint(),
                           asToolTip(event->buttons() ? QString() : tipAt(event->position())), m_plot);
    });
}

void ChartView::redraw(bool isNew)
{
    m_isZoomed = m_isZoomed && !isNew;
    m_isBehind = true;
    if (isVisible())
        drawNow();
}

void ChartView::drawNow()
{
    m_isBehind = false;
    m_plot->clearItems();
    m_plot->clearPlottables();
    m_tips.clear();
    m_plot->legend->setVisible(false);
    applyChartTheme(*m_plot, font());
    draw();
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void ChartView::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    if (m_isBehind)
        drawNow();
}

void ChartView::changeEvent(QEvent *event)
{
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        redraw();
}

void ChartView::fit(QCPAxis *axis, double low, double high) const
{
    if (!m_isZoomed)
        axis->setRange(low, high);
}

void ChartView::fitLogarithmic(QCPAxis *axis, double low, double high) const
{
    axis->setScaleType(QCPAxis::stLogarithmic);
    const double room = std::max(std::pow(high / low, 0.07), 1.08);
    fit(axis, low / room, high * room);
}

QPointF ChartView::positionOf(double x, double y) const
{
    return {m_plot->xAxis->coordToPixel(x), m_plot->yAxis->coordToPixel(y)};
}

void ChartView::addTip(const QRectF &area, const QString &text)
{
    m_tips.emplace_back(area, text);
}

QString ChartView::tipAt(QPointF point) const
{
    QString tip;
    double nearest = tipReach;
    for (const auto &[area, text] : m_tips) {
        const QRectF box =
            QRectF(positionOf(area.left(), area.top()), positionOf(area.right(), area.bottom())).normalized();
        const double distance = std::hypot(std::max({box.left() - point.x(), point.x() - box.right(), 0.0}),
                                           std::max({box.top() - point.y(), point.y() - box.bottom(), 0.0}));
        if (distance < nearest) {
            nearest = distance;
            tip = text;
        }
    }
    return tip;
}

QCPGraph *ChartView::addLine(const QVector<double> &x, const QVector<double> &y, const QPen &pen) const
{
    QCPGraph *graph = m_plot->addGraph();
    graph->setData(x, y, true);
    graph->setPen(pen); // Callers keep it one pixel wide: wider ones are 13 times slower.
    return graph;
}

void ChartView::addErrorBars(QCPGraph *graph, const QVector<double> &below, const QVector<double> &above) const
{
    auto *bars = new QCPErrorBars(m_plot->xAxis, m_plot->yAxis);
    bars->setDataPlottable(graph);
    bars->setData(below, above);
    bars->setPen(graph->pen());
    bars->setSymbolGap(0);
    bars->setWhiskerWidth(6);
}

QCPItemText *ChartView::addLabel(QPointF at, const QString &text, Qt::Alignment alignment, const QColor &color) const
{
    auto *label = new QCPItemText(m_plot);
    label->position->setCoords(at);
    label->setPositionAlignment(alignment);
    label->setText(text);
    label->setFont(font());
    label->setColor(color);
    label->setPadding({6, 3, 6, 3});
    return label;
}

void ChartView::addToLegend(QCPAbstractPlottable *plottable, const QString &name) const
{
    QCPLegend *legend = m_plot->legend;
    if (legend->layout() != m_plot->plotLayout()) {
        m_plot->plotLayout()->addElement(1, 0, legend);
        m_plot->plotLayout()->setRowStretchFactor(1, 0.001);
        m_plot->plotLayout()->setRowSpacing(0);
        legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
        legend->setBorderPen(Qt::NoPen);
        legend->setBrush(Qt::NoBrush);
        legend->setIconSize(18, fontMetrics().height());
        legend->setMargins({10, 0, 10, 4});
    }
    legend->setWrap(name.size() > 24 || legend->wrap() == 2 ? 2 : 5);
    legend->setVisible(true);
    legend->setFont(font());
    legend->setTextColor(Theme::current().text);
    plottable->setName(name);
    plottable->addToLegend();
}

void ChartView::save(const std::filesystem::path &path, const QString &caption)
{
    const QByteArray bytes = rendered(caption, lowercase(path.extension().string()) == ".pdf");
    if (bytes.isEmpty())
        fail(Status::IoError, "the chart could not be drawn into {}", path.string());
    StagedFile(path, bytes.toStdString()).commit();
}

QByteArray ChartView::rendered(const QString &caption, bool asPdf)
{
    drawNow();
    QCPLayoutGrid *grid = m_plot->plotLayout();
    auto *title = new QCPTextElement(m_plot, caption, font());
    title->setTextColor(Theme::current().text);
    title->setTextFlags(Qt::AlignLeft);
    title->setMargins({10, 8, 0, 4});
    grid->insertRow(0);
    grid->addElement(0, 0, title);
    title->setMinimumSize(1, 0); // A long line must not squeeze what is beside the chart.
    const QSize wanted = size().expandedTo(smallestSaved);
    QByteArray bytes;
    if (asPdf) {
        const QTemporaryDir folder; // The library writes only to a name, and not atomically.
        const QString file = folder.filePath(QStringLiteral("chart.pdf"));
        if (folder.isValid()
            && m_plot->savePdf(file, wanted.width(), wanted.height(), QCP::epNoCosmetic, QStringLiteral("Kernelpad"),
                               accessibleName()))
            bytes = QByteArray::fromStdString(readFile(toPath(file), std::uint64_t{1} << 30));
    } else {
        QBuffer buffer(&bytes);
        m_plot->toPixmap(wanted.width(), wanted.height(), 2).save(&buffer, "png");
    }
    grid->remove(title);
    grid->simplify();
    m_plot->replot(QCustomPlot::rpQueuedReplot); // It was laid out for the other size.
    return bytes;
}

} // namespace kernelpad
