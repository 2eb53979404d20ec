#pragma once

#include <QElapsedTimer>
#include <QStatusBar>
#include <QTimer>

class QProgressBar;

namespace kernelpad {

class LineLabel;
class Workbench;

/// What is going on, or else how the last command ended.
class StatusLine : public QStatusBar
{
    Q_OBJECT

public:
    explicit StatusLine(Workbench &workbench, QWidget *parent = nullptr);

    void showCursor(int line, int column);

private:
    void refresh();
    void showEnd();

    Workbench &m_workbench;
    LineLabel *m_status;
    QProgressBar *m_progress;
    LineLabel *m_cursor;
    QElapsedTimer m_busyFor;
    QTimer m_tick;
};

} // namespace kernelpad
