#pragma once

#include "ui/panels/buffers/views/Chart.h"

class QCPBars;

namespace kernelpad {

/// How often the finite values occur. A click on a bar picks its first cell.
class HistogramView : public Chart
{
    Q_OBJECT

public:
    explicit HistogramView(QWidget *parent = nullptr);

    /// Shows a bin of one value beside one of millions.
    void setLogarithmic(bool isLogarithmic);
    void fit() override { showBars(); }

protected:
    void redraw(bool isAnotherShape) override;
    void showSelected(bool reveal) override;
    std::optional<Hit> hitAt(QPointF point) const override;

private:
    /// A bar of integers is centred on them.
    double startOf(std::size_t bin) const;
    std::optional<std::size_t> binAt(double value) const;
    void showBars();

    Histogram m_histogram;
    QCPBars *m_bars;
    QCPBars *m_selectedBar;
    bool m_isLogarithmic = false;
};

} // namespace kernelpad
