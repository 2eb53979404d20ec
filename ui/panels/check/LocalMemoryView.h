#pragma once

#include "core/features/check/Replay.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace kernelpad {

class BufferTable;
class LineLabel;

/// Shows the last barrier that a work-item has passed, and the contents of its group's local arrays at that barrier.
class LocalMemoryView : public QWidget
{
    Q_OBJECT

public:
    explicit LocalMemoryView(QWidget *parent = nullptr);

    void showStep(const Replay &replay, std::size_t step);

signals:
    /// The user has chosen another array, so showStep() must be called again.
    void arrayChosen();

private:
    QLabel *m_barrier;
    QComboBox *m_arrays;
    LineLabel *m_note;
    BufferTable *m_table;
};

} // namespace kernelpad
