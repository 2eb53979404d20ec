#pragma once

#include "core/base/Outcome.h"
#include "core/languages/LineMap.h"
#include "ui/panels/editor/CostMargin.h"

#include <QWidget>

#include <optional>

class QTabWidget;

namespace kernelpad {

class Banner;
class CodeEditor;
class FindBar;
class HeaderTabs;
class AppState;

/// The editor tabs: the project's source, its script if it has one, and any headers that were opened to show a message,
/// a replay step or a definition.
class EditorPane : public QWidget
{
    Q_OBJECT

public:
    explicit EditorPane(AppState &state, QWidget *parent = nullptr);

    CodeEditor &source() const { return *m_source; }
    CodeEditor &current() const;
    CodeEditor &script() const { return *m_script; }
    FindBar &findBar() const { return *m_findBar; }
    HeaderTabs &headers() const { return *m_headers; }
    /// Adds a banner below the editor, where showing or hiding it does not move the text.
    Banner *addBanner(const QString &name);
    void addBanner(Banner *banner);
    void setCorner(QWidget *widget);

    // In the functions below, an empty file name means the project's source.
    /// The file in the current tab, or nothing if that tab is the script or a Python file.
    std::optional<std::string> currentFile() const;
    /// Brings the file's editor forward and makes it editable. Returns null if the file cannot be read.
    CodeEditor *openToEdit(const std::string &file);
    /// Shows the analyzer's messages about the current text, until the driver has built that same text.
    void showReview(std::vector<Diagnostic> diagnostics);
    void goTo(const Diagnostic &diagnostic);
    /// Shows a check's findings. After an edit, they stay until the next review or build.
    void showFindings(const std::vector<Diagnostic> &findings);
    void showLinesNotRun(const std::vector<SourceLine> &lines);
    void showCosts(std::map<std::string, LineCosts> costs, const QString &note);
    /// Marks the line that a replay is at. Line 0 removes the mark.
    void showStep(const SourceLine &step);

signals:
    void currentChanged();

private:
    /// The key that identifies a file: a header's canonical path, or an empty string for the source, which may have
    /// been renamed since the last build.
    std::string keyOf(const std::string &file) const;
    std::vector<Diagnostic> diagnosticsIn(const std::string &key) const;
    std::vector<int> linesNotRunIn(const std::string &key) const;
    LineCosts costsIn(const std::string &key) const;
    void connectHeaders();
    /// Brings forward the editor of that file.
    CodeEditor &open(const std::string &file);
    void showDiagnostics();
    void connectScript();
    void showScript();
    bool isScript(const std::string &file) const;
    /// Brings forward the tab that has the first error.
    void showScriptErrors(const std::vector<Diagnostic> &diagnostics);

    void showPythonErrors(std::vector<Diagnostic> diagnostics);

    AppState &m_state;
    QTabWidget *m_tabs;
    CodeEditor *m_source;
    CodeEditor *m_script;
    HeaderTabs *m_headers;
    FindBar *m_findBar;
    bool m_loading = false;
    /// The analyzer's messages; unset if the text has changed since they came.
    std::optional<std::vector<Diagnostic>> m_review;
    std::vector<Diagnostic> m_findings;
    std::vector<Diagnostic> m_pythonErrors;
    std::vector<SourceLine> m_linesNotRun;
    std::map<std::string, LineCosts> m_costs;
    QString m_costNote;
};

} // namespace kernelpad
