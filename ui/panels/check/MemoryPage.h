#pragma once

#include "ui/panels/check/InspectorPage.h"

class QComboBox;
class QLabel;

namespace kernelpad {

class LaneDiagram;
class LineLabel;

/// Shows the memory model's parameters, the cost of each line's accesses under that model, and a diagram of the chosen
/// access.
class MemoryPage : public InspectorPage
{
    Q_OBJECT

public:
    explicit MemoryPage(Inspector &inspector, QWidget *parent = nullptr);

private:
    QLayout *makeModelRow();
    void refresh() override;
    const AccessPattern *chosenPattern() const;
    void showPattern();

    std::array<QComboBox *, 3> m_parameters{};
    LineLabel *m_total;
    RowTable *m_table;
    QLabel *m_caption;
    LaneDiagram *m_diagram;
    bool m_isFilling = false;
};

} // namespace kernelpad
