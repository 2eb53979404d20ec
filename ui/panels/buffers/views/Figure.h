#pragma once

#include "core/model/Comparison.h"
#include "core/model/display/Summary.h"
#include "ui/panels/buffers/views/MarkStyle.h"
#include "ui/widgets/Background.h"

#include <QWidget>

namespace kernelpad {

/// What a figure draws.
struct Subject
{
    Series series;
    std::optional<std::size_t> lane; ///< The lane to draw; unset to draw all lanes.
    Summary summary;
    std::optional<Buffer> expected; ///< The expected values; set only if some cells differ from them.
    Tolerance tolerance;

    /// Describes a cell, as in "[12] row 1, col 4 = 0.5, expected 1".
    QString describe(Cell cell) const;
};

/// A buffer drawn as a picture or a chart.
class Figure : public QWidget
{
    Q_OBJECT

public:
    using QWidget::QWidget;

    /// Sets what is drawn, and keeps the zoom if the shape is the same. A subject without bytes releases the old data,
    /// and the figure waits for the next subject.
    void setSubject(Subject subject);
    /// Marks the cell and, if `reveal`, brings it into sight.
    void setSelected(std::optional<Cell> cell, bool reveal);
    void setMarks(CellMarksPtr marks);
    /// Undoes any zoom.
    virtual void fit() = 0;
    bool isBusy() const { return m_background.isBusy(); }

signals:
    void picked(kernelpad::Cell cell);
    /// The user has double-clicked a cell, or pressed Return.
    void opened();
    /// `text` describes what is under the pointer, and is empty if there is nothing.
    void pointed(const QString &text);

protected:
    const Subject &subject() const { return m_subject; }
    bool hasSubject() const { return m_subject.series.values.bytes != nullptr; }
    const std::optional<Cell> &selected() const { return m_selected; }
    Background &background() { return m_background; }
    /// May be null.
    const CellMarks *marks() const { return m_marks.get(); }

    virtual void redraw(bool isAnotherShape) = 0;
    virtual void showSelected(bool reveal) = 0;
    virtual void showMarks() { update(); }
    void leaveEvent(QEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    void dropStraySelection();

    Subject m_subject;
    Shape m_drawnShape;
    std::optional<Cell> m_selected;
    CellMarksPtr m_marks;
    Background m_background;
};

} // namespace kernelpad
