#pragma once

#include "core/base/Outcome.h"
#include "core/source/LineMap.h"
#include "ui/editor/CostMargin.h"

#include <QWidget>

class QTabWidget;

namespace kernelpad {

class CodeEditor;
class FindBar;
class Workbench;

/// The project's source, its script if it has one, and a read-only tab for a header that a message or a step has led
/// to.
class EditorPane : public QWidget
{
    Q_OBJECT

public:
    explicit EditorPane(Workbench &workbench, QWidget *parent = nullptr);

    CodeEditor &source() const { return *m_source; }
    CodeEditor &current() const;
    CodeEditor &script() const { return *m_script; }
    FindBar &findBar() const { return *m_findBar; }
    // In all of these, an empty name of a file stands for the source.
    void goTo(const Diagnostic &diagnostic);
    /// After an edit, they stay until the next build.
    void showFindings(const std::vector<Diagnostic> &findings);
    void showCosts(std::map<std::string, LineCosts> costs, const QString &note);
    /// Line 0 for none.
    void showStep(const SourceLine &step);

private:
    /// What the last build's messages call the source, which may have been renamed since.
    std::string builtPath() const;
    std::vector<Diagnostic> diagnosticsIn(const std::string &file) const;
    void closeHeader();
    /// Brings forward the editor of that file.
    CodeEditor &open(const std::string &file);
    void showDiagnostics();
    void connectScript();
    void showScript();
    bool isScript(const std::string &file) const;
    /// Brings forward the tab that has the first error.
    void showScriptErrors(const std::vector<Diagnostic> &diagnostics);

    Workbench &m_workbench;
    QTabWidget *m_tabs;
    CodeEditor *m_source;
    CodeEditor *m_script;
    CodeEditor *m_header = nullptr;
    FindBar *m_findBar;
    bool m_loading = false;
    std::string m_headerPath;
    std::vector<Diagnostic> m_findings;
    std::map<std::string, LineCosts> m_costs;
    QString m_costNote;
};

} // namespace kernelpad
