#pragma once

#include "core/project/Project.h"

#include <QAbstractTableModel>

class QTableView;

namespace kernelpad {

class Banner;
class Document;

/// A table of names and values: the defines, the parameters or the sweep. The last row is blank, for adding an entry.
/// Clearing a name removes its row.
class NamedValueModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    using List = NamedList<std::string>;
    enum Column { Name, Value, ColumnCount };

    NamedValueModel(Document &document, List Setup::*list, QString noun, QObject *parent = nullptr);

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;

signals:
    void rejected(const QString &reason);

private:
    void refresh();

    Document &m_document;
    List Setup::*m_list;
    QString m_noun;
    std::vector<List::Entry> m_entries;
};

/// Creates a view of `model`. When an edit is rejected, the reason is shown on `banner`.
QTableView *makeNamedValueTable(NamedValueModel *model, const QString &name, const QString &help, Banner *banner);

} // namespace kernelpad
