#include "ui/panels/output/DiagnosticModel.h"

#include "ui/widgets/Icons.h"
#include "ui/widgets/Strings.h"

namespace kernelpad {

void DiagnosticModel::setDiagnostics(std::vector<Diagnostic> diagnostics)
{
    beginResetModel();
    m_diagnostics = std::move(diagnostics);
    endResetModel();
}

int DiagnosticModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_diagnostics.size());
}

int DiagnosticModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant DiagnosticModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    Diagnostic diagnostic = at(index.row());
    if (role == Qt::ToolTipRole || role == Qt::AccessibleTextRole) {
        const QString text =
            qString(format("{} {}: {}", diagnostic.position(), severityName(diagnostic.severity), diagnostic.message));
        return role == Qt::ToolTipRole ? asToolTip(text) : text;
    }
    if (role == Qt::DecorationRole && index.column() == Position)
        return iconOf(diagnostic.severity);
    if (role != Qt::DisplayRole)
        return {};
    diagnostic.file = std::filesystem::path(diagnostic.file).filename();
    return qString(index.column() == Position ? diagnostic.position() : diagnostic.message);
}

} // namespace kernelpad
