#pragma once

#include "ui/panels/buffers/BufferSides.h"
#include "ui/panels/buffers/ViewBar.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QMenu;
class QStackedWidget;
class QToolButton;

namespace kernelpad {

class Banner;
class BufferSaver;
class BufferViews;
class ExpectationRow;
class FillMenu;
class LineLabel;
class SaveButton;
class Segments;
class AppState;

/// One buffer at a time: its input, its output, what was expected of it, and their differences.
class BufferPanel : public QWidget
{
    Q_OBJECT

public:
    explicit BufferPanel(AppState &state, QWidget *parent = nullptr);

    /// Shows the named argument, if it is a buffer, an image or a struct.
    void choose(const std::string &name);
    void setMode(ViewMode mode);
    void goToIndex();
    /// Selects the first or the worst wrong cell. If this buffer has none, switches to the first buffer that has one.
    void showFault(bool worst);
    /// Asks for a file, and writes the buffer that is on show to it.
    void saveAs();
    /// Asks for a file, and saves the image or chart to it as it is drawn.
    void savePictureAs();
    /// The file becomes the chosen buffer's input or, if it is dropped on the Expect row, its expectation.
    void takeFile(const std::filesystem::path &path, const QWidget *droppedOn);

    /// A buffer's name, and the number of one of its cells as CellMarks numbers them.
    using NamedCell = std::pair<std::string, std::uint64_t>;
    std::optional<NamedCell> selectedCell() const;
    /// Shows the buffer and selects the cell, without emitting cellChosen().
    void pointOut(const NamedCell &cell);
    /// Sets the function that supplies the marks for the chosen buffer. An empty function means no marks.
    void setMarks(std::function<CellMarks(const Buffer &)> marksOf);
    std::string chosenName() const;
    const Buffer &shown() const;

    QMenu *fillMenu() const;
    QMenu *expectMenu() const;
    /// The widget that goes beside the tabs. It has the buffer's type, its state and the Save button.
    QWidget *corner() const { return m_corner; }
    /// Gives the corner the room that the tabs leave.
    void fitCorner();

signals:
    void cellChosen();

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    using Side = BufferSides::Side;
    using enum BufferSides::Side;

    QLayout *makeTopRow();
    void connectEdits();
    BufferSides sides() const { return {m_state, chosenName()}; }
    /// The view mode that the user chose for this buffer, or else a default that suits the buffer.
    ViewMode mode() const;

    void setSide(Side side);
    void editCells(const CellValues &values);

    void showPlan();
    void showResult();
    void showView();
    void showState();

    AppState &m_state;
    QComboBox *m_names;
    Segments *m_sides;
    Segments *m_modes;
    FillMenu *m_fillMenu;
    QToolButton *m_fillButton;
    QWidget *m_corner;
    LineLabel *m_summary;
    SaveButton *m_save;
    Banner *m_banner;
    QStackedWidget *m_stack;
    BufferViews *m_views;
    BufferSaver *m_saver;
    QLabel *m_placeholder;
    ExpectationRow *m_expectation;
    std::map<std::string, ViewMode> m_chosenModes;
    std::optional<ViewMode> m_lastMode; ///< The mode last chosen for any buffer of this project.
    std::function<CellMarks(const Buffer &)> m_marksOf;
    std::optional<NamedCell> m_lastCell;
    bool m_isShowing = false; ///< True during showView(), when a change of selection is not the user's.
    std::string m_plotted;    ///< The buffer whose view hint in the project last set the plot's axes.
    bool m_awaitsRun = false; ///< A run has started whose first result has not come yet.
};

} // namespace kernelpad
