#pragma once

#include "core/features/measure/Measurements.h"
#include "ui/widgets/ChartView.h"

class QCPAxisRect;

namespace kernelpad {

/// Kernel time from run to run, with the histogram of all runs beside it on the same time axis.
class TimeChart : public ChartView
{
    Q_OBJECT

public:
    explicit TimeChart(QWidget *parent = nullptr);

    /// The chart keeps a pointer to `history`, which must stay alive until the chart is destroyed or given another.
    void setHistory(const SampleHistory &history);
    void setProfile(ProfilePtr profile);
    int pointCount() const;
    QString tipAt(QPointF point) const override;

private:
    void draw() override;
    void drawHistory();
    void drawProfile();
    void drawHistogram(const Distribution &times);
    void fitTimeAxis(const Distribution &times, double latest, double tail);

    QCPAxisRect *m_histogramArea;
    const SampleHistory *m_history = nullptr;
    ProfilePtr m_profile;
    QCPAxis *m_binAxis;
    std::pair<double, double> m_binned; ///< The range of times that the histogram's bins cover.
    std::vector<double> m_counts;
};

} // namespace kernelpad
