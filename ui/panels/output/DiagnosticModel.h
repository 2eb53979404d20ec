#pragma once

#include "core/base/Outcome.h"

#include <QAbstractTableModel>

namespace kernelpad {

class DiagnosticModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column { Position, Message, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setDiagnostics(std::vector<Diagnostic> diagnostics);
    const Diagnostic &at(int row) const { return m_diagnostics.at(row); }

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    std::vector<Diagnostic> m_diagnostics;
};

} // namespace kernelpad
