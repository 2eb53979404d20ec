#pragma once

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace kernelpad {

class LineLabel;
class MeasurementStore;

/// Shows what the driver reports about the chosen kernel, and the kernel's compiled code.
class KernelPanel : public QWidget
{
    Q_OBJECT

public:
    explicit KernelPanel(MeasurementStore &measurements, QWidget *parent = nullptr);

private:
    void refresh();

    MeasurementStore &m_measurements;
    QLabel *m_facts;
    QPushButton *m_fetch;
    LineLabel *m_note;
    QPlainTextEdit *m_code;
};

} // namespace kernelpad
