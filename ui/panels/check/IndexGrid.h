#pragma once

#include "core/model/CellMarks.h"
#include "core/model/IndexSpace.h"

#include <QWidget>

namespace kernelpad {

/// Draws the groups of a launch, or the work-items of a group, as a grid of cells numbered by linear id. A 1D range is
/// folded into rows, and a 3D range is drawn as slices. A click or an arrow key picks a cell.
class IndexGrid : public QWidget
{
    Q_OBJECT

public:
    struct Contents
    {
        QString title;
        Triple sizes{1, 1, 1};
        std::uint64_t band = 0; ///< The shade alternates after this many cells; 0 for never.
        /// The cells to draw filled, sorted. Unset if all are filled.
        std::optional<std::vector<std::uint64_t>> filled;
        std::vector<std::uint64_t> faulty;
        CellMarks::Run chosen;
        std::optional<std::uint64_t> current;
        std::function<QString(std::uint64_t)> describe;
    };

    explicit IndexGrid(const QString &name, QWidget *parent = nullptr);

    void setContents(Contents contents);
    const Contents &contents() const { return m_contents; }
    QRectF rectOf(std::uint64_t cell) const;

signals:
    void picked(std::uint64_t cell);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Arrangement
    {
        std::uint64_t columns = 1; ///< The number of columns in one slice.
        std::uint64_t rows = 1;
        std::uint64_t slicesAcross = 1;
        QSizeF cell;
        QSizeF slice; ///< The size of a slice, including the gap to the next one.
    };

    std::uint64_t count() const { return m_contents.sizes[0] * m_contents.sizes[1] * m_contents.sizes[2]; }
    QRectF area() const;
    Arrangement arranged(std::uint64_t columns, std::uint64_t rows, std::uint64_t slicesAcross) const;
    void arrange();
    std::optional<std::uint64_t> cellAt(QPointF point) const;
    void paintCells(QPainter &painter) const;
    void paintOverview(QPainter &painter) const;

    Contents m_contents;
    Arrangement m_arrangement;
};

} // namespace kernelpad
