#pragma once

#include "ui/panels/check/InspectorPage.h"

class QLabel;

namespace kernelpad {

class Field;
class IndexGrid;
class LineLabel;
class Segments;

/// Lets the user pick a work-item in the index space. Shows its ids, the cell that it was found from, and all of its
/// reads and writes.
class ItemsPage : public InspectorPage
{
    Q_OBJECT

public:
    explicit ItemsPage(Inspector &inspector, QWidget *parent = nullptr);

private:
    void connectPicks();
    /// The group of the chosen work-item, or else the group of the first finding.
    std::uint64_t shownGroup() const;
    void refresh() override;
    void showGrids();
    void showIds();
    void showAccesses();

    Field *m_id;
    Segments *m_scopes;
    IndexGrid *m_groups;
    IndexGrid *m_items;
    QLabel *m_ids;
    QLabel *m_answer;
    LineLabel *m_note;
    RowTable *m_table;
    std::vector<TraceEvent> m_accesses; ///< The table's rows.
};

} // namespace kernelpad
