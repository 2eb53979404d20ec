#pragma once

#include "ui/panels/measure/ChartPanel.h"
#include "ui/panels/measure/TimelineChart.h"

class QStackedWidget;

namespace kernelpad {

class LineLabel;
class Segments;

class TimelinePanel : public ChartPanel
{
    Q_OBJECT

public:
    explicit TimelinePanel(MeasurementStore &measurements, QWidget *parent = nullptr);

    Contents contents() const override;

private:
    /// The named timelines to show: the two that the latest profile recorded, or that of the last run if it came later.
    std::vector<std::pair<std::string, Timeline>> runs() const;
    void refresh();

    QStackedWidget *m_stack;
    Segments *m_which;
    LineLabel *m_summary;
    TimelineChart *m_chart;
};

} // namespace kernelpad
