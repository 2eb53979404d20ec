#pragma once

#include "ui/panels/measure/ChartPanel.h"
#include "ui/widgets/ChartView.h"

class QStackedWidget;

namespace kernelpad {

class Field;
class LineLabel;
class Segments;

/// Plots time or throughput against the values of one argument, parameter or define, on logarithmic axes.
class ScalingChart : public ChartView
{
    Q_OBJECT

public:
    enum class Quantity { Time, Bytes, Flops };

    explicit ScalingChart(QWidget *parent = nullptr);

    void setScaling(ScalingPtr scaling, Quantity quantity);

private:
    void draw() override;

    /// Sets up the horizontal axis, and returns each value's position on it. If all values are positive numbers, each
    /// lies at its number; otherwise they are evenly spaced.
    std::map<std::string, double> placeValues();
    double heightOf(const Scaling::Point &point, double nanoseconds) const;

    ScalingPtr m_scaling;
    Quantity m_quantity = Quantity::Time;
};

class ScalingPanel : public ChartPanel
{
    Q_OBJECT

public:
    explicit ScalingPanel(MeasurementStore &measurements, QWidget *parent = nullptr);

    Contents contents() const override;

private:
    void refresh();

    QStackedWidget *m_stack;
    Field *m_vary;
    Segments *m_quantity;
    LineLabel *m_note;
    ScalingChart *m_chart;
};

} // namespace kernelpad
