#pragma once

#include "ui/panels/buffers/views/Chart.h"

class QCPItemTracer;

namespace kernelpad {

/// Plots each lane as a line against the index, or one lane against another as points. The wheel zooms, and a drag
/// pans.
class PlotView : public Chart
{
    Q_OBJECT

public:
    /// The most lanes that are drawn together. A later lane is drawn only when it is chosen.
    static constexpr std::size_t mostLines = 6;
    /// With more elements than this, only an evenly spaced subset is drawn as points.
    static constexpr std::uint64_t mostPoints = 20000;

    explicit PlotView(QWidget *parent = nullptr);

    /// Sets the lane for the horizontal axis. Without a lane, that axis is the index.
    void setAgainst(std::optional<std::size_t> lane);
    void fit() override;

protected:
    void redraw(bool isAnotherShape) override;
    void showSelected(bool reveal) override;
    void showMarks() override { showLines(); }
    std::optional<Hit> hitAt(QPointF point) const override;

private:
    struct Dot
    {
        Cell cell;
        double x = 0;
        double y = 0;
    };

    struct Line
    {
        enum class Kind { Values, Expected, NonFinite };

        Kind kind = Kind::Values;
        QString name;
        std::vector<Dot> dots;
    };

    static std::vector<Line> linesOf(const Subject &subject, std::uint64_t first, std::uint64_t count,
                                     std::size_t stretches, const std::stop_token &stop);
    static Line pointsOf(const Subject &subject, std::size_t against);
    bool isScatter() const;
    void render();
    void fitAxes();
    void showLines();
    void addMarks(CellMarks::Kind kind);

    std::optional<std::size_t> m_against;
    std::vector<Line> m_lines;
    QCPItemTracer *m_marker;
    bool m_fits = true;
    bool m_isAdjusting = false;
};

} // namespace kernelpad
