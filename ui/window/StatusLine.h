#pragma once

#include <QElapsedTimer>
#include <QStatusBar>
#include <QTimer>

class QProgressBar;

namespace kernelpad {

class LineLabel;
class MeasurementStore;
class AppState;

/// Shows the current activity, or else how the last command ended.
class StatusLine : public QStatusBar
{
    Q_OBJECT

public:
    explicit StatusLine(MeasurementStore &measurements, QWidget *parent = nullptr);

    void showCursor(int line, int column);

signals:
    void findingsWanted();

private:
    void refresh();
    void showEnd();

    const MeasurementStore &m_measurements;
    AppState &m_state;
    LineLabel *m_status;
    QProgressBar *m_progress;
    LineLabel *m_cursor;
    QElapsedTimer m_busyFor;
    QTimer m_tick;
    bool m_isLongRun = false;
};

} // namespace kernelpad
