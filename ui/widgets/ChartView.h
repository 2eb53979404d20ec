#pragma once

#include <QWidget>

#include <filesystem>

class QCPAbstractPlottable;
class QCPAxis;
class QCPGraph;
class QCPItemText;
class QCustomPlot;

namespace kernelpad {

/// A chart of measurements. Hovering shows the numbers, the wheel zooms, a drag pans, and a double click resets the
/// zoom.
class ChartView : public QWidget
{
    Q_OBJECT

public:
    ChartView(const QString &name, const QString &description, QWidget *parent = nullptr);

    /// Saves the chart as PDF if the path ends in ".pdf", and otherwise as PNG. Throws on failure.
    void save(const std::filesystem::path &path, const QString &caption);
    /// The chart as the bytes of a PNG or PDF file; empty if it cannot be drawn.
    QByteArray rendered(const QString &caption, bool asPdf = false);

    /// The tooltip for a point in pixels; empty if nothing is near that point.
    virtual QString tipAt(QPointF point) const;

    /// Converts a point from axis coordinates to pixels.
    QPointF positionOf(double x, double y) const;

protected:
    QCustomPlot &plot() const { return *m_plot; }

    /// Builds the whole chart from scratch. It is called only when the chart is visible, or is being saved.
    virtual void draw() = 0;

    /// Calls draw() again, now or when the chart is next shown. `isNew` also resets the user's zoom.
    void redraw(bool isNew = false);

    /// These two set the range of an axis, unless the user has zoomed.
    void fit(QCPAxis *axis, double low, double high) const;
    void fitLogarithmic(QCPAxis *axis, double low, double high) const;

    /// Adds a tooltip for `area`, which is in the coordinates of the main axes and may be a single point.
    void addTip(const QRectF &area, const QString &text);
    QCPGraph *addLine(const QVector<double> &x, const QVector<double> &y, const QPen &pen) const;
    void addErrorBars(QCPGraph *graph, const QVector<double> &below, const QVector<double> &above) const;
    QCPItemText *addLabel(QPointF at, const QString &text, Qt::Alignment alignment, const QColor &color) const;

    /// Adds an entry to the legend, which is a row under the chart.
    void addToLegend(QCPAbstractPlottable *plottable, const QString &name) const;

    void showEvent(QShowEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    void drawNow();

    QCustomPlot *m_plot;
    std::vector<std::pair<QRectF, QString>> m_tips;
    bool m_isZoomed = false;
    bool m_isBehind = true;
};

} // namespace kernelpad
