#pragma once

#include "ui/panels/buffers/views/Figure.h"

class QCustomPlot;

namespace kernelpad {

/// A figure with axes. It tells a click from a drag, and asks the subclass what is under the pointer.
class Chart : public Figure
{
    Q_OBJECT

public:
    explicit Chart(const QString &name, QWidget *parent = nullptr);

    /// Converts a point from axis coordinates to pixels.
    QPointF positionOf(double x, double y) const;

protected:
    struct Hit
    {
        Cell cell;
        QString text;
    };

    QCustomPlot &plot() const { return *m_plot; }
    virtual std::optional<Hit> hitAt(QPointF point) const = 0;
    /// Widens a range by a small margin at each end, even if `low` equals `high`.
    static std::pair<double, double> padded(double low, double high);

private:
    QCustomPlot *m_plot;
    QPoint m_pressedAt;
};

} // namespace kernelpad
