#pragma once

#include "core/base/Outcome.h"

#include <QWidget>

class QPlainTextEdit;
class QTreeView;

namespace kernelpad {

class DiagnosticModel;
class LineLabel;
class AppState;

/// The last build's messages as a list to click, and the driver's own text.
class BuildLogPanel : public QWidget
{
    Q_OBJECT

public:
    explicit BuildLogPanel(AppState &state, QWidget *parent = nullptr);

    /// Opens the message after the current one, or the first.
    void openNext();

signals:
    void opened(const kernelpad::Diagnostic &diagnostic);

private:
    void showBuild();
    void showSummary();

    AppState &m_state;
    DiagnosticModel *m_model;
    LineLabel *m_summary;
    QTreeView *m_list;
    QPlainTextEdit *m_rawText;
};

} // namespace kernelpad
