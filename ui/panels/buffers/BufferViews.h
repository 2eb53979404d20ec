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

/// One buffer as a table, an image, a plot, a histogram or a layout. They share one selected cell, which is the
/// table's.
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
    /// The same without a zoom, and the focus stays where it is.
    void select(Cell cell);
    std::optional<Cell> selected() const;
    void focusGoTo() { m_bar->focusGoTo(); }
    /// What a figure has on screen; null in the table and the layout.
    QPixmap picture() const;
    /// Whether the statistics or a figure are still being worked out.
    bool isBusy() const;

signals:
    void modeWanted(kernelpad::ViewMode mode);
    void selectionChanged();

private:
    Figure *figure() const;
    /// The image takes a last dimension of 3 or 4 as channels, so its cells may be named otherwise than the table's.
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
    Figure *m_drawn = nullptr; ///< The one that has the subject.
    Background m_background;
};

} // namespace kernelpad
