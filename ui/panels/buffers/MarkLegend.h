#pragma once

#include "ui/panels/buffers/views/MarkStyle.h"

#include <QWidget>

class QToolButton;

namespace kernelpad {

/// Counts each kind of marked cell, with a button that goes from one run of them to the next.
class MarkLegend : public QWidget
{
    Q_OBJECT

public:
    explicit MarkLegend(QWidget *parent = nullptr);

    /// May be null.
    void showMarks(const CellMarks *marks);

signals:
    void nextWanted(kernelpad::CellMarks::Kind kind);

private:
    std::array<QToolButton *, CellMarks::kinds.size()> m_buttons{};
};

} // namespace kernelpad
