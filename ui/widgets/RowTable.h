#pragma once

#include "ui/widgets/Theme.h"

#include <QAbstractTableModel>
#include <QTableView>

class QSortFilterProxyModel;

namespace kernelpad {

/// Read-only rows of results.
class RowModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    struct Item
    {
        QString text;
        std::optional<double> key; ///< If set, the column is sorted by this instead of the text.
        bool isNumber = false;
        Tone tone = Tone::Normal;
        QString toolTip; ///< If this is empty, `text` is the tooltip.
    };
    using Row = std::vector<Item>;

    using QAbstractTableModel::QAbstractTableModel;

    /// Replaces the rows. The selection and the scroll position are kept, unless the headings change or there are fewer
    /// rows.
    void setRows(const QStringList &headings, std::vector<Row> rows);

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QStringList m_headings;
    std::vector<Row> m_rows;
};

/// A view of a RowModel. A click on a heading sorts the rows.
class RowTable : public QTableView
{
    Q_OBJECT

public:
    explicit RowTable(const QString &name, QWidget *parent = nullptr);

    /// Replaces the rows. If the headings have changed, the table is sorted by `sortColumn`.
    void setRows(const QStringList &headings, std::vector<RowModel::Row> rows, int sortColumn, Qt::SortOrder order);

    /// The selected row's index in the rows given to setRows(), whatever the sorting; -1 if none is selected.
    int chosenRow() const;
    void chooseRow(int row);

signals:
    void choiceChanged();

private:
    RowModel *m_rows;
    QSortFilterProxyModel *m_sorted;
    QStringList m_headings;
};

} // namespace kernelpad
