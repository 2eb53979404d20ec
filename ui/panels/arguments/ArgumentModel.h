#pragma once

#include "ui/widgets/Theme.h"

#include <QAbstractTableModel>

namespace kernelpad {

struct ArgumentInfo;
class AppState;

/// The table of the chosen kernel's arguments, with the value and the state of each. For a host script the rows are its
/// buffers: typing a name in the last row adds a buffer, and clearing a name removes one.
class ArgumentModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column { Name, Type, Value, State, ColumnCount };

    explicit ArgumentModel(AppState &state, QObject *parent = nullptr);

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;
    /// An empty value brings the default back.
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;

signals:
    void rejected(const QString &reason);
    void named(int row);

private:
    struct Row
    {
        std::array<QString, ColumnCount> texts;
        QString detail; ///< The tooltip of the State column.
        QString reason; ///< Why the value was chosen, if it is inferred.
        Tone tone = Tone::Muted;
        bool isDefault = false;

        bool operator==(const Row &) const = default;
    };

    void refresh();
    bool hasScript() const;
    Row rowFor(const ArgumentInfo &argument, bool resultIsCurrent) const;

    AppState &m_state;
    std::vector<Row> m_rows;
};

} // namespace kernelpad
