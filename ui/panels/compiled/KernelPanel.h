#pragma once

#include "ui/panels/measure/ChartPanel.h"

class QLabel;
class QPushButton;
class QStackedWidget;

namespace kernelpad {

class LineLabel;
class ListingView;
class OccupancyChart;
class Segments;

/// Shows what is known of the chosen kernel: its limits, its registers, its compiled code and its occupancy.
class KernelPanel : public ChartPanel
{
    Q_OBJECT

public:
    explicit KernelPanel(MeasurementStore &measurements, QWidget *parent = nullptr);

    Contents contents() const override;
    /// Marks the instructions of the line that the editor's cursor is on. An empty file stands for the source.
    void followCursor(SourceLine line);

signals:
    void lineWanted(const kernelpad::SourceLine &line);

private:
    void showCode();
    void showFacts();
    void showNote();

    Segments *m_mode;
    QLabel *m_facts;
    QPushButton *m_fetch;
    LineLabel *m_note;
    QLabel *m_mix;
    ListingView *m_code;
    OccupancyChart *m_chart;
    QStackedWidget *m_pages;
};

} // namespace kernelpad
