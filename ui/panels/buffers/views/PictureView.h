#pragma once

#include "ui/panels/buffers/views/ColourScale.h"

namespace kernelpad {

/// Shows a buffer as an image or a heat map. Only the visible part is drawn, so the buffer may be of any size. The
/// wheel and the + and - keys zoom, a drag pans, and the arrow keys move the selection.
class PictureView : public Figure
{
    Q_OBJECT

public:
    struct Options
    {
        std::uint64_t foldWidth = 1; ///< The number of elements in each row, for a 1D buffer.
        std::uint64_t slice = 0;     ///< The slice to show, for a 3D buffer.
        bool isGrey = false;

        bool operator==(const Options &) const = default;
    };

    explicit PictureView(QWidget *parent = nullptr);

    void setOptions(const Options &options);
    void fit() override;
    /// Where the element is drawn.
    QRectF rectOf(std::uint64_t element) const;

protected:
    void redraw(bool isAnotherShape) override;
    void showSelected(bool reveal) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    /// The width and the height of the shown slice, in elements.
    std::uint64_t columns() const;
    std::uint64_t rows() const;
    std::uint64_t firstElement() const;
    QRect pictureArea() const;
    double fittingScale() const;
    /// The elements in sight, as columns and rows.
    QRectF visibleCells() const;
    std::optional<Cell> cellAt(QPointF point) const;
    void zoom(double factor, QPointF fixedPoint);
    void moveTo(QPointF origin);
    void render();
    void paintValues(QPainter &painter) const;
    /// Calls `visit` with the first element and the length of each stretch of a row that has the mark and is in sight.
    void forMarked(CellMarks::Kind kind, const std::function<void(std::uint64_t, std::uint64_t)> &visit) const;
    void paintMarks(QPainter &painter) const;

    Options m_options;
    ColourScale m_colours;
    bool m_fits = true;
    double m_scale = 1; ///< Pixels for each element.
    QPointF m_origin;   ///< Where the first element's corner is.
    std::optional<QPointF> m_pressedAt;
    std::optional<QPointF> m_grip; ///< During a drag, the offset of the grabbed point from m_origin.
    std::optional<QPointF> m_pointer;

    QImage m_image;
    Raster m_raster;
    QRectF m_imageCells; ///< The cells that m_image and m_raster cover.
};

} // namespace kernelpad
