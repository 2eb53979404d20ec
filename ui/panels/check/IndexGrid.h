#pragma once

#include "core/model/CellMarks.h"
#include "core/model/IndexSpace.h"

#include <QWidget>

namespace kernelpad {

/// The groups of a launch, or the work-items of a group, as cells by their linear ids. One dimension is folded into
/// rows, and three are drawn as slices. A click or an arrow key picks one.
class IndexGrid : public QWidget
{
    Q_OBJECT

public:
    struct Contents
    {
        QString title;
        Triple sizes{1, 1, 1};
        std::uint64_t band = 0;                           ///< The shade alternates after this many cells; 0 for never.
        std::optional<std::vector<std::uint64_t>> filled; ///< In order. Unset if all are.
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
        std::uint64_t columns = 1; ///< Of a slice.
        std::uint64_t rows = 1;
        std::uint64_t slicesAcross = 1;
        QSizeF cell;
        QSizeF slice; ///< With the gap to the next.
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
