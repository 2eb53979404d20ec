#pragma once

#include "core/model/Timeline.h"
#include "ui/widgets/ChartView.h"

namespace kernelpad {

/// Draws a bar for each command of a run. The bar of a command with its own row starts when the command was queued.
/// Commands that a script repeats share a row, whose label gives their total.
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
    Timeline m_totals; ///< The total of the commands in each row.
};

} // namespace kernelpad
