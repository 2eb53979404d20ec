#pragma once

#include "ui/panels/check/InspectorPage.h"

class QLabel;
class QPushButton;

namespace kernelpad {

/// Lists the exact counts that the editor's cost margin abbreviates, and their totals.
class CostPage : public InspectorPage
{
    Q_OBJECT

public:
    explicit CostPage(Inspector &inspector, QWidget *parent = nullptr);

signals:
    void rooflineWanted();

private:
    void refresh() override;

    QLabel *m_totals;
    QPushButton *m_roofline;
    RowTable *m_table;
};

} // namespace kernelpad
