#pragma once

#include "ui/panels/measure/ChartPanel.h"
#include "ui/widgets/ChartView.h"

class QStackedWidget;

namespace kernelpad {

class Field;
class LineLabel;
class Segments;

/// Time or throughput against the values of one name, on logarithmic axes.
class ScalingChart : public ChartView
{
    Q_OBJECT

public:
    enum class Quantity { Time, Bytes, Flops };

    explicit ScalingChart(QWidget *parent = nullptr);

    void setScaling(ScalingPtr scaling, Quantity quantity);

private:
    void draw() override;

    /// Where each value lies: at its number, or in a row if not all are positive numbers.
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
