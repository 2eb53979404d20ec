#pragma once

#include "ui/panels/measure/ChartPanel.h"
#include "ui/widgets/Theme.h"

class QBoxLayout;
class QStackedWidget;

namespace kernelpad {

class LineLabel;
class TimeChart;

/// Shows the latest profile. If a run came after it, shows instead the times of all runs since the code or the inputs
/// last changed.
class ProfilePanel : public ChartPanel
{
    Q_OBJECT

public:
    explicit ProfilePanel(MeasurementStore &measurements, QWidget *parent = nullptr);

    Contents contents() const override;

private:
    const Profile *shownProfile() const;
    void showChart();
    void showNumbers();
    void showRuns();
    void showProfile(const Profile &profile);
    void showVerdicts(const std::vector<std::pair<QString, Tone>> &lines);

    QStackedWidget *m_stack;
    LineLabel *m_median;
    LineLabel *m_spread;
    LineLabel *m_transfers;
    LineLabel *m_method;
    QBoxLayout *m_lines;
    std::vector<LineLabel *> m_verdicts;
    TimeChart *m_chart;
};

} // namespace kernelpad
