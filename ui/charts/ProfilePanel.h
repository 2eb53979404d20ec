#pragma once

#include <QWidget>

class QStackedWidget;

namespace kernelpad {

class LineLabel;
class TimeChart;
class Workbench;

/// The times of all runs since the code or the inputs last changed.
class ProfilePanel : public QWidget
{
    Q_OBJECT

public:
    explicit ProfilePanel(Workbench &workbench, QWidget *parent = nullptr);

private:
    void showNumbers();

    Workbench &m_workbench;
    QStackedWidget *m_stack;
    LineLabel *m_median;
    LineLabel *m_spread;
    LineLabel *m_transfers;
    TimeChart *m_chart;
};

} // namespace kernelpad
