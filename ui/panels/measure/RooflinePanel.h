#pragma once

#include "ui/panels/measure/ChartPanel.h"
#include "ui/widgets/ChartView.h"

class QPushButton;
class QStackedWidget;

namespace kernelpad {

class LineLabel;

/// Plots operations per second against operations per byte, for the device's ceilings, the kernel and its earlier
/// versions.
class RooflineChart : public ChartView
{
    Q_OBJECT

public:
    explicit RooflineChart(const MeasurementStore &measurements, QWidget *parent = nullptr);

    using ChartView::redraw;

    /// The latest profile if it was measured on the chosen device; otherwise null.
    const Profile *profile() const;

private:
    struct Mark
    {
        QString name;
        Workload work;
        double nanoseconds = 0;
        bool isLatest = false;

        QPointF point() const { return {work.flops / work.bytes, 1e9 * work.flops / nanoseconds}; }
    };

    void draw() override;
    std::vector<Mark> marks() const;
    void drawRoof(double flops, const QString &kind, Qt::PenStyle style, const QRectF &area);

    const MeasurementStore &m_measurements;
};

class RooflinePanel : public ChartPanel
{
    Q_OBJECT

public:
    explicit RooflinePanel(MeasurementStore &measurements, QWidget *parent = nullptr);

    Contents contents() const override;

signals:
    void countsWanted();

private:
    void refresh();

    QStackedWidget *m_stack;
    LineLabel *m_share;
    LineLabel *m_hint;
    QPushButton *m_measure;
    QPushButton *m_count;
    RooflineChart *m_chart;
};

} // namespace kernelpad
