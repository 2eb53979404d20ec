#pragma once

#include <QElapsedTimer>
#include <QStatusBar>
#include <QTimer>

class QProgressBar;

namespace kernelpad {

class LineLabel;
class Notebook;
class Workbench;

/// What is going on, or else how the last command ended.
class StatusLine : public QStatusBar
{
    Q_OBJECT

public:
    explicit StatusLine(Notebook &notebook, QWidget *parent = nullptr);

    void showCursor(int line, int column);

signals:
    void findingsWanted();

private:
    void refresh();
    void showEnd();

    const Notebook &m_notebook;
    Workbench &m_workbench;
    LineLabel *m_status;
    QProgressBar *m_progress;
    LineLabel *m_cursor;
    QElapsedTimer m_busyFor;
    QTimer m_tick;
    bool m_isLongRun = false;
};

} // namespace kernelpad
