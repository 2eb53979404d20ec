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

    /// A logarithmic count axis keeps a bin of one value visible beside a bin of millions.
    void setLogarithmic(bool isLogarithmic);
    void fit() override { showBars(); }

protected:
    void redraw(bool isAnotherShape) override;
    void showSelected(bool reveal) override;
    std::optional<Hit> hitAt(QPointF point) const override;

private:
    /// The position of a bin's left edge. For integers it is shifted, so that the bar is centred on its values.
    double startOf(std::size_t bin) const;
    std::optional<std::size_t> binAt(double value) const;
    void showBars();

    Histogram m_histogram;
    QCPBars *m_bars;
    QCPBars *m_selectedBar;
    bool m_isLogarithmic = false;
};

} // namespace kernelpad
