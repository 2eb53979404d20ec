#pragma once

#include <qcustomplot.h>

namespace kernelpad {

/// Ticks only at whole numbers, with their thousands set apart.
class CountTicker : public QCPAxisTicker
{
protected:
    double getTickStep(const QCPRange &range) override;
    int getSubTickCount(double) override { return 0; }
    QString getTickLabel(double tick, const QLocale &, QChar, int) override;
};

/// Gives the background and every axis the current theme's look.
void applyChartTheme(QCustomPlot &plot, const QFont &font);

} // namespace kernelpad
