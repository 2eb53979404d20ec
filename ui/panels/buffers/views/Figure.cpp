#include "ui/panels/buffers/views/Figure.h"

#include "core/base/Text.h"
#include "ui/widgets/Strings.h"

#include <QEvent>

namespace kernelpad {
namespace {

/// A pixel or a vector is told whole.
constexpr std::size_t mostLanesTold = 4;

} // namespace

QString Subject::describe(Cell cell) const
{
    const Buffer &values = series.values;
    const Shape &shape = values.shape;
    const bool isWhole = !lane && values.type.lanes.size() <= mostLanesTold;
    const auto textOf = [&](const Series &of) {
        std::vector<std::string> texts;
        for (const std::size_t each : of.lanes(isWhole ? std::nullopt : std::optional(cell.lane)))
            texts.push_back(of.text({cell.element, each}));
        return join(texts, ", ");
    };
    std::string text = isWhole ? format("[{}]", cell.element) : values.subscript(cell);
    if (shape.size() > 1) {
        const std::uint64_t row = cell.element / shape.back();
        text += format(" {}row {}, col {}", shape.size() > 2 ? format("slice {}, ", row / shape[1]) : "",
                       row % shape[shape.size() - 2], cell.element % shape.back());
    }
    text += " = " + textOf(series);
    return qString(expected ? format("{}, expected {}", text, textOf({*expected})) : text);
}

void Figure::setSubject(Subject subject)
{
    m_subject = std::move(subject);
    m_background.cancel();
    dropStraySelection();
    const Shape &shape = m_subject.series.values.shape;
    redraw(hasSubject() && std::exchange(m_drawnShape, shape) != shape);
}

void Figure::setSelected(std::optional<Cell> cell, bool reveal)
{
    m_selected = cell;
    dropStraySelection();
    showSelected(reveal && m_selected);
}

void Figure::setMarks(CellMarksPtr marks)
{
    if (std::exchange(m_marks, std::move(marks)) != m_marks)
        showMarks();
}

void Figure::dropStraySelection()
{
    const Buffer &values = m_subject.series.values;
    if (m_selected
        && (!hasSubject() || m_selected->element >= values.count() || m_selected->lane >= values.type.lanes.size()))
        m_selected.reset();
}

void Figure::leaveEvent(QEvent *)
{
    emit pointed({});
}

void Figure::changeEvent(QEvent *event)
{
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        redraw(false);
}

} // namespace kernelpad
