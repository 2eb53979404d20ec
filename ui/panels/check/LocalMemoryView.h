#pragma once

#include "core/features/check/Replay.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace kernelpad {

class BufferTable;
class LineLabel;

/// The barrier that a work-item has last left, and its group's local arrays as they were there.
class LocalMemoryView : public QWidget
{
    Q_OBJECT

public:
    explicit LocalMemoryView(QWidget *parent = nullptr);

    void showStep(const Replay &replay, std::size_t step);

signals:
    /// Another array is chosen, and wants showStep() again.
    void arrayChosen();

private:
    QLabel *m_barrier;
    QComboBox *m_arrays;
    LineLabel *m_note;
    BufferTable *m_table;
};

} // namespace kernelpad
