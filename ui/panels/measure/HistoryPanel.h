#pragma once

#include "ui/panels/measure/ChartPanel.h"
#include "ui/widgets/ChartView.h"

class QComboBox;
class QPlainTextEdit;
class QPushButton;
class QStackedWidget;

namespace kernelpad {

class LineLabel;
class RowTable;
class Segments;

/// The median of each version, with its interval.
class HistoryChart : public ChartView
{
    Q_OBJECT

public:
    explicit HistoryChart(const MeasurementStore &measurements, QWidget *parent = nullptr);

    using ChartView::redraw;

private:
    void draw() override;

    const MeasurementStore &m_measurements;
};

/// The versions that were profiled, of which one can be the baseline and any can be restored.
class HistoryPanel : public ChartPanel
{
    Q_OBJECT

public:
    explicit HistoryPanel(MeasurementStore &measurements, QWidget *parent = nullptr);

    Contents contents() const override;

    /// Pins the chosen version as the baseline, or unpins it if it is the baseline already.
    void pinChosen();
    void restoreChosen();
    /// Asks for a name for the chosen version.
    void nameChosen();

private:
    const Version *chosen() const;
    void showVersions();
    void showChoice();
    void showDifference();

    QStackedWidget *m_stack;
    Segments *m_mode;
    LineLabel *m_note;
    QPushButton *m_pin;
    QPushButton *m_restore;
    QPushButton *m_name;
    RowTable *m_table;
    HistoryChart *m_chart;
    QPlainTextEdit *m_source;
    QComboBox *m_other;
    QPlainTextEdit *m_difference;
    int m_newest = 0;
};

} // namespace kernelpad
