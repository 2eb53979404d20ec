#pragma once

#include "core/data/Statistics.h"

#include <QWidget>

class QCPAxisRect;
class QCPBars;
class QCPGraph;
class QCustomPlot;

namespace kernelpad {

/// Kernel time from run to run, with the histogram of all runs beside it on the same time axis.
class TimeChart : public QWidget
{
    Q_OBJECT

public:
    explicit TimeChart(QWidget *parent = nullptr);

    void setHistory(const SampleHistory &history);
    int pointCount() const;

protected:
    void changeEvent(QEvent *event) override;

private:
    void setUpAxes();
    void applyTheme();
    void fitTimeAxis(const SampleHistory &history);

    QCustomPlot *m_plot;
    QCPAxisRect *m_histogramArea;
    QCPGraph *m_low;
    QCPGraph *m_high;
    QCPGraph *m_median;
    QCPGraph *m_overall;
    QCPBars *m_bars;
};

} // namespace kernelpad
