#pragma once

#include <QWidget>

#include <filesystem>

class QCPAbstractPlottable;
class QCPAxis;
class QCPGraph;
class QCPItemText;
class QCustomPlot;

namespace kernelpad {

/// A chart of measurements. Pointing tells the numbers, the wheel zooms, a drag pans, and a double click fits it again.
class ChartView : public QWidget
{
    Q_OBJECT

public:
    ChartView(const QString &name, const QString &description, QWidget *parent = nullptr);

    /// As PDF if the name ends so, and otherwise as PNG. Throws.
    void save(const std::filesystem::path &path, const QString &caption);
    /// The contents of such a file; empty if it cannot be drawn.
    QByteArray rendered(const QString &caption, bool asPdf = false);

    /// Empty where nothing is near.
    virtual QString tipAt(QPointF point) const;

    /// Where a point of the axes is drawn.
    QPointF positionOf(double x, double y) const;

protected:
    QCustomPlot &plot() const { return *m_plot; }

    /// Makes the chart from nothing. It is called only when the chart can be seen, or is saved.
    virtual void draw() = 0;

    /// Has draw() called again. With `isNew`, the user's zoom is given up.
    void redraw(bool isNew = false);

    /// Each has no effect once the user has zoomed.
    void fit(QCPAxis *axis, double low, double high) const;
    void fitLogarithmic(QCPAxis *axis, double low, double high) const;

    /// `area` is on the main axes, and may be a point.
    void addTip(const QRectF &area, const QString &text);
    QCPGraph *addLine(const QVector<double> &x, const QVector<double> &y, const QPen &pen) const;
    void addErrorBars(QCPGraph *graph, const QVector<double> &below, const QVector<double> &above) const;
    QCPItemText *addLabel(QPointF at, const QString &text, Qt::Alignment alignment, const QColor &color) const;

    /// In a row under the chart.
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
