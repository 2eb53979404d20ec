#pragma once

#include "core/model/TypeLayout.h"
#include "core/model/display/Series.h"
#include "core/project/Project.h"
#include "ui/panels/buffers/views/MarkStyle.h"

#include <QAbstractTableModel>

#include <set>

namespace kernelpad {

/// The buffer that the views show, and the data that decides which cells are marked as changed, wrong or edited.
struct BufferView
{
    Buffer shown;
    std::optional<Buffer> before;
    std::optional<Buffer> expected;
    Tolerance tolerance;
    std::set<EditTarget> edited;
    bool isEditable = false;
    /// The buffer to subtract from `shown`, if a difference is shown.
    std::optional<Buffer> base;
    /// Supplies the cells' values while the buffer's file is still being read.
    std::function<std::optional<Number>(Cell)> preview;
    std::optional<std::byte> poison; ///< The byte that fills never-written cells, if there are any.
    std::optional<TypeLayout> layout;
    std::uint64_t launchWidth = 0; ///< The length of a 2D launch's rows.
    bool hasMismatches = false;
    bool isImage = false;
    bool isLive = false;
    CellMarksPtr marks; ///< The cells that the inspector highlights; may be null.

    bool hasCells() const { return shown.bytes || preview; }
};

using CellValues = std::vector<std::pair<Cell, std::string>>;

/// Presents a buffer as a grid. A 2D or 3D buffer keeps its rows, and a 1D buffer is folded into rows. Cells are
/// decoded only when they are painted. A 3D buffer is shown one slice at a time, and a very long buffer one page at a
/// time. An edit only emits cellsEdited(), and appears when the next view is set.
class BufferModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    /// MarksRole has a bit for each CellMarks::Kind.
    enum Role { ChangedRole = Qt::UserRole, WrongRole, EditedRole, MarksRole };

    /// Limits the rows of a page, because a table view costs memory and 20 ns for each row, and hangs once the rows'
    /// total height passes 2^31 pixels.
    static constexpr std::uint64_t rowsPerPage = 1 << 18;

    using QAbstractTableModel::QAbstractTableModel;

    const BufferView &view() const { return m_view; }
    void setView(BufferView view);
    /// The most columns that a 1D buffer is folded into.
    void setFoldWidth(int columns);
    bool isFolded() const;
    /// Whether the pages are a 3D buffer's slices.
    bool isSliced() const;
    void setRadix(Radix radix);
    Radix radix() const { return m_radix; }
    std::string text(Cell cell, Radix radix = Radix::Decimal) const;

    int page() const { return m_page; }
    int pageCount() const;
    void setPage(int page);
    /// Switches to the page that has the cell, and returns the cell's index.
    QModelIndex reveal(Cell cell);
    /// The cell at a row and column, or nothing if that is beyond the buffer's end. `row` counts from the top of the
    /// current page, and may reach into a later page.
    std::optional<Cell> cellAt(std::uint64_t row, std::uint64_t column) const;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;

signals:
    void cellsEdited(const kernelpad::CellValues &values);
    void rejected(const QString &reason);
    void pageChanged();

private:
    std::uint64_t elementsPerRow() const;
    std::uint64_t totalRows() const;
    std::uint64_t pageLength() const;
    int rowsOnPage(int page) const;
    bool isChanged(Cell cell) const;
    bool isWrong(Cell cell) const;
    int marksOf(Cell cell) const;
    QString describe(Cell cell) const;

    BufferView m_view;
    Radix m_radix = Radix::Decimal;
    int m_foldWidth = 8;
    int m_page = 0;
    int m_rows = 0;
};

} // namespace kernelpad
