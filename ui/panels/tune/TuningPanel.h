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

    /// Applies the best configuration to the project. Has no effect before a sweep has ended, or if the untuned kernel
    /// is faster.
    void applyBest();

private:
    const Trial *chosen() const;
    void showTrials();
    void showMap();
    void refresh();

    QStackedWidget *m_stack;
    Segments *m_mode;
    std::array<QComboBox *, 2> m_names{}; ///< They choose the heat map's horizontal and vertical axis.
    QPushButton *m_applyChosen;
    QPushButton *m_applyBest;
    LineLabel *m_summary;
    LineLabel *m_detail;
    RowTable *m_table;
    HeatMap *m_map;
    QStringList m_listedNames;
};

} // namespace kernelpad
