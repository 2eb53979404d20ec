#pragma once

#include "ui/panels/buffers/views/MarkStyle.h"

#include <QWidget>

class QToolButton;

namespace kernelpad {

/// Shows a button for each kind of mark, with the number of marked cells. A click goes to the next run of such cells.
class MarkLegend : public QWidget
{
    Q_OBJECT

public:
    explicit MarkLegend(QWidget *parent = nullptr);

    /// `marks` may be null.
    void showMarks(const CellMarks *marks);

signals:
    void nextWanted(kernelpad::CellMarks::Kind kind);

private:
    std::array<QToolButton *, CellMarks::kinds.size()> m_buttons{};
};

} // namespace kernelpad
