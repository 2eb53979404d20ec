#pragma once

#include "core/base/Outcome.h"

#include <QWidget>

class QTabWidget;

namespace kernelpad {

class CodeEditor;
class FindBar;
class Workbench;

/// The project's source, and beside it a read-only tab for a header whose message the user has opened.
class EditorPane : public QWidget
{
    Q_OBJECT

public:
    explicit EditorPane(Workbench &workbench, QWidget *parent = nullptr);

    CodeEditor &source() const { return *m_source; }
    CodeEditor &current() const;
    FindBar &findBar() const { return *m_findBar; }
    void goTo(const Diagnostic &diagnostic);

private:
    /// What the last build's messages call the source, which may have been renamed since.
    std::string builtPath() const;
    std::vector<Diagnostic> diagnosticsIn(const std::string &file) const;
    void closeHeader();

    Workbench &m_workbench;
    QTabWidget *m_tabs;
    CodeEditor *m_source;
    FindBar *m_findBar;
    bool m_loading = false;
};

} // namespace kernelpad
