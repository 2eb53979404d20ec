#pragma once

#include "ui/panels/check/InspectorPage.h"

class QLabel;
class QSlider;
class QStackedWidget;

namespace kernelpad {

class LineLabel;
class LocalMemoryView;

/// Steps through one work-item line by line. Shows what the line reads and writes, the variables after it, and the last
/// barrier.
class StepsPage : public InspectorPage
{
    Q_OBJECT

public:
    explicit StepsPage(Inspector &inspector, QWidget *parent = nullptr);

private:
    QLayout *makeControls();
    void refresh() override;
    void showAccesses(const Replay &replay, std::size_t step);
    void showVariables(const Replay &replay, std::size_t step);
    void followWriter();

    QStackedWidget *m_stack;
    QLabel *m_placeholder;
    QSlider *m_slider;
    LineLabel *m_where;
    QLabel *m_caveat;
    RowTable *m_accessTable;
    RowTable *m_variables;
    LocalMemoryView *m_local;
    /// The accesses in the table. A read is paired with the write in the same work-group that supplied its value, if
    /// there is one.
    std::vector<std::pair<TraceEvent, std::optional<TraceEvent>>> m_accesses;
};

} // namespace kernelpad
