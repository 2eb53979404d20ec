#pragma once

#include "ui/panels/measure/ChartPanel.h"

class QComboBox;
class QPushButton;
class QStackedWidget;

namespace kernelpad {

class HeatMap;
class LineLabel;
class RowTable;
class Segments;

/// The configurations of the latest sweep, as a table or a heat map.
class TuningPanel : public ChartPanel
{
    Q_OBJECT

public:
    explicit TuningPanel(MeasurementStore &measurements, QWidget *parent = nullptr);

    Contents contents() const override;

    /// Has no effect before a sweep has ended.
    void applyBest();

private:
    const Trial *chosen() const;
    void showTrials();
    void showMap();
    void refresh();

    QStackedWidget *m_stack;
    Segments *m_mode;
    std::array<QComboBox *, 2> m_names{}; ///< Across and up.
    QPushButton *m_applyChosen;
    QPushButton *m_applyBest;
    LineLabel *m_summary;
    LineLabel *m_detail;
    RowTable *m_table;
    HeatMap *m_map;
    QStringList m_listedNames;
};

} // namespace kernelpad
