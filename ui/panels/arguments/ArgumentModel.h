#pragma once

#include "ui/widgets/Theme.h"

#include <QAbstractTableModel>

namespace kernelpad {

struct ArgumentInfo;
class AppState;

/// The chosen kernel's arguments, with their values and what became of them. For a script they are its buffers: the
/// last row adds one, and clearing a name removes it.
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
        QString detail; ///< Of the state.
        QString reason; ///< For an inferred value.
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
