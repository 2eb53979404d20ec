#pragma once

#include "ui/panels/buffers/BufferModel.h"
#include "ui/panels/buffers/ViewBar.h"

class QStackedWidget;

namespace kernelpad {

class BufferTable;
class HistogramView;
class LayoutView;
class MarkLegend;
class PlotView;

/// Shows one buffer as a table, an image, a plot, a histogram or a layout. All views share the table's selected cell.
class BufferViews : public QWidget
{
    Q_OBJECT

public:
    explicit BufferViews(QWidget *parent = nullptr);

    BufferTable &table() const { return *m_table; }
    const BufferView &view() const;
    ViewMode mode() const { return m_mode; }
    void show(BufferView view, ViewMode mode);
    /// Plots one lane against another, by their names.
    void plotAgainst(const std::string &horizontal, const std::string &vertical);
    void reveal(Cell cell);
    /// Selects the cell as reveal() does, but does not zoom or move the focus.
    void select(Cell cell);
    std::optional<Cell> selected() const;
    void focusGoTo() { m_bar->focusGoTo(); }
    /// A picture of the current figure as it is on screen; null in the Table and Layout modes.
    QPixmap picture() const;
    /// Whether the statistics or a figure are still being worked out.
    bool isBusy() const;

signals:
    void modeWanted(kernelpad::ViewMode mode);
    void selectionChanged();

private:
    Figure *figure() const;
    /// The buffer as the current view draws it. The image view treats a last dimension of 3 or 4 as colour channels, so
    /// a cell may have another element and lane there than in the table.
    Buffer asDrawn(const Buffer &buffer) const;
    static Cell translated(Cell cell, const Buffer &from, const Buffer &to);
    void refresh();
    void showSubject();
    void showPages();
    void showSelected(bool reveal);
    void goTo(const QString &index);
    void goToNext(CellMarks::Kind kind);

    ViewMode m_mode = ViewMode::Table;
    QStackedWidget *m_stack;
    BufferTable *m_table;
    PictureView *m_picture;
    PlotView *m_plot;
    HistogramView *m_histogram;
    LayoutView *m_layout;
    ViewBar *m_bar;
    MarkLegend *m_legend;
    Subject m_subject;
    bool m_isSummarised = false;
    Figure *m_drawn = nullptr; ///< The figure that was given m_subject.
    Background m_background;
};

} // namespace kernelpad
