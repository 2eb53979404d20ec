#include "ui/panels/arguments/NamedValueModel.h"

#include "ui/state/Document.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"
#include "ui/widgets/Widgets.h"

#include <QHeaderView>
#include <QTableView>

namespace kernelpad {

NamedValueModel::NamedValueModel(Document &document, List Setup::*list, QString noun, QObject *parent)
    : QAbstractTableModel(parent)
    , m_document(document)
    , m_list(list)
    , m_noun(std::move(noun))
{
    connect(&document, &Document::replaced, this, &NamedValueModel::refresh);
    connect(&document, &Document::setupChanged, this, &NamedValueModel::refresh);
}

void NamedValueModel::refresh()
{
    const List &list = m_document.setup().*m_list;
    const int before = static_cast<int>(m_entries.size());
    const int after = static_cast<int>(list.size());
    if (after > before) {
        beginInsertRows({}, before, after - 1);
        m_entries.resize(after);
        endInsertRows();
    } else if (after < before) {
        beginRemoveRows({}, after, before - 1);
        m_entries.resize(after);
        endRemoveRows();
    }
    m_entries.assign(list.begin(), list.end());
    emit dataChanged(index(0, 0), index(after, ColumnCount - 1));
}

int NamedValueModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_entries.size()) + 1;
}

int NamedValueModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant NamedValueModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    if (std::cmp_equal(index.row(), m_entries.size())) {
        if (role == Qt::DisplayRole && index.column() == Name)
            return tr("Add…");
        return role == Qt::ForegroundRole ? Theme::current().muted : QVariant();
    }
    const auto &[name, value] = m_entries.at(index.row());
    if (role == Qt::DisplayRole || role == Qt::EditRole)
        return qString(index.column() == Name ? name : value);
    return role == Qt::FontRole ? Theme::monospace() : QVariant();
}

QVariant NamedValueModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return section == Name ? m_noun : tr("Value");
}

Qt::ItemFlags NamedValueModel::flags(const QModelIndex &index) const
{
    const bool editable = index.isValid() && (index.column() == Name || std::cmp_less(index.row(), m_entries.size()));
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, editable);
}

bool NamedValueModel::setData(const QModelIndex &index, const QVariant &value, int role)
{
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable))
        return false;
    auto entries = m_entries;
    entries.emplace_back("", "1");
    auto &[name, content] = entries.at(index.row());
    const std::string text = value.toString().trimmed().toStdString();
    if (index.column() == Value) {
        content = text;
    } else {
        // "TILE=16" sets both cells.
        const auto parts = splitDefine(text);
        const std::string newName(trimmed(parts.first));
        if (!newName.empty() && !isName(newName)) {
            emit rejected(tr("“%1” is not a valid name: use letters, digits and _, and start with a letter.")
                              .arg(qString(newName)));
            return false;
        }
        if (newName != name && (m_document.setup().*m_list).find(newName)) {
            emit rejected(tr("“%1” is in the list already.").arg(qString(newName)));
            return false;
        }
        name = newName;
        content = contains(text, "=") ? std::string(trimmed(parts.second)) : content;
    }
    m_document.edit(tr("the %1").arg(m_noun.toLower()), [&](Setup &setup) {
        List &list = setup.*m_list = {};
        for (const auto &entry : entries)
            list[entry.first] = entry.second;
        list.erase("");
    });
    return true;
}

QTableView *makeNamedValueTable(NamedValueModel *model, const QString &name, const QString &help, Banner *banner)
{
    auto *table = new QTableView;
    table->setModel(model);
    styleTable(table, name);
    table->setFrameShape(QFrame::StyledPanel);
    table->setToolTip(help);
    table->setAccessibleName(help);
    table->setSelectionMode(QTableView::SingleSelection);
    table->verticalHeader()->hide();
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    QObject::connect(model, &NamedValueModel::rejected, banner,
                     [banner](const QString &reason) { banner->say(Severity::Error, reason); });
    QObject::connect(
        model, &NamedValueModel::rowsInserted, table,
        [=](const QModelIndex &, int row) {
            if (table->currentIndex().isValid()) // A new name wants its value next.
                table->setCurrentIndex(model->index(row, NamedValueModel::Value));
        },
        Qt::QueuedConnection);
    return table;
}

} // namespace kernelpad
