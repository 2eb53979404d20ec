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
        std::optional<double> key; ///< Sorts in place of the text.
        bool isNumber = false;
        Tone tone = Tone::Normal;
        QString toolTip; ///< The text, if this is empty.
    };
    using Row = std::vector<Item>;

    using QAbstractTableModel::QAbstractTableModel;

    /// While the headings stay the same, so do the selection and the scrolling.
    void setRows(const QStringList &headings, std::vector<Row> rows);

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QStringList m_headings;
    std::vector<Row> m_rows;
};

/// Shows them, sorted by a click on a heading.
class RowTable : public QTableView
{
    Q_OBJECT

public:
    explicit RowTable(const QString &name, QWidget *parent = nullptr);

    /// New headings sort by `sortColumn`.
    void setRows(const QStringList &headings, std::vector<RowModel::Row> rows, int sortColumn, Qt::SortOrder order);

    /// In the order that they were given; -1 for none.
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
