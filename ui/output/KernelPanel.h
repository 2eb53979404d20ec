#pragma once

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace kernelpad {

class LineLabel;
class Notebook;

/// What the driver tells of the chosen kernel, and its compiled code.
class KernelPanel : public QWidget
{
    Q_OBJECT

public:
    explicit KernelPanel(Notebook &notebook, QWidget *parent = nullptr);

private:
    void refresh();

    Notebook &m_notebook;
    QLabel *m_facts;
    QPushButton *m_fetch;
    LineLabel *m_note;
    QPlainTextEdit *m_code;
};

} // namespace kernelpad
