#pragma once

#include "core/model/Timeline.h"
#include "ui/widgets/ChartView.h"

namespace kernelpad {

/// A bar for each command of a run. One that has its row to itself is drawn from when it was queued. Those that a
/// script repeats share a row, which is named with their total.
class TimelineChart : public ChartView
{
    Q_OBJECT

public:
    explicit TimelineChart(QWidget *parent = nullptr);

    void setTimeline(Timeline timeline, bool isNew);
    QString tipAt(QPointF point) const override;

private:
    void draw() override;
    void drawRepeated(const Command &total, double row, const QColor &color);

    Timeline m_timeline;
    Timeline m_totals; ///< By row.
};

} // namespace kernelpad
