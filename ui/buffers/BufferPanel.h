#pragma once

#include "core/engine/Results.h"
#include "ui/buffers/BufferModel.h"

#include <QWidget>

class QButtonGroup;
class QComboBox;
class QLabel;
class QMenu;
class QSpinBox;
class QStackedWidget;
class QToolButton;

namespace kernelpad {

class Banner;
class BufferTable;
class ExpectationRow;
class LineLabel;
class Workbench;

/// One buffer at a time: its input, its output and what was expected of it.
class BufferPanel : public QWidget
{
    Q_OBJECT

public:
    explicit BufferPanel(Workbench &workbench, QWidget *parent = nullptr);

    /// Has no effect unless that argument is a buffer.
    void choose(const std::string &name);
    /// Asks for a file, and writes the buffer that is on show to it.
    void saveAs();
    QMenu *fillMenu() const { return m_fillMenu; }

private:
    enum Side { Before, After, Expected };

    QLayout *makeTopRow();
    void makeFillMenu();
    void connectEdits();

    std::string chosenName() const;
    const PlannedArgument *input() const;
    /// The argument that holds the chosen buffer's value, which differs for `&other`.
    const PlannedArgument *owner() const;
    const BufferResult *output() const;
    void setSide(Side side);
    void setValue(const std::string &value);
    void editCells(const CellValues &values);

    void showPlan();
    void showResult();
    void showTable();
    void showState();

    Workbench &m_workbench;
    QComboBox *m_names;
    QButtonGroup *m_sides;
    QMenu *m_fillMenu;
    QToolButton *m_fillButton;
    LineLabel *m_summary;
    QSpinBox *m_page;
    Banner *m_banner;
    QStackedWidget *m_stack;
    BufferTable *m_table;
    QLabel *m_placeholder;
    ExpectationRow *m_expectation;
    bool m_awaitsRun = false; ///< A run has started whose first result has not come yet.
};

} // namespace kernelpad
