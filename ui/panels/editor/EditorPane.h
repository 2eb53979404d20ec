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

/// The project's source, its script if it has one, and the headers that a message, a step or a definition has led to.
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
    /// Under the editor, where it does not move the text as it comes and goes.
    Banner *addBanner(const QString &name);
    void addBanner(Banner *banner);
    void setCorner(QWidget *widget);

    // In all of these, an empty name of a file stands for the source.
    /// Nothing for the script.
    std::optional<std::string> currentFile() const;
    /// Brings its editor forward and unlocks it. Null if it cannot be read.
    CodeEditor *openToEdit(const std::string &file);
    /// The analyzer's messages about the text as it is now. They show until the driver has built the same.
    void showReview(std::vector<Diagnostic> diagnostics);
    void goTo(const Diagnostic &diagnostic);
    /// After an edit, they stay until the next review or build.
    void showFindings(const std::vector<Diagnostic> &findings);
    void showLinesNotRun(const std::vector<SourceLine> &lines);
    void showCosts(std::map<std::string, LineCosts> costs, const QString &note);
    /// Line 0 for none.
    void showStep(const SourceLine &step);

signals:
    void currentChanged();

private:
    /// Empty for the source, which may have been renamed since the last build, and canonical for a header.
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

    AppState &m_state;
    QTabWidget *m_tabs;
    CodeEditor *m_source;
    CodeEditor *m_script;
    HeaderTabs *m_headers;
    FindBar *m_findBar;
    bool m_loading = false;
    std::optional<std::vector<Diagnostic>> m_review; ///< Unless the text has changed since.
    std::vector<Diagnostic> m_findings;
    std::vector<SourceLine> m_linesNotRun;
    std::map<std::string, LineCosts> m_costs;
    QString m_costNote;
};

} // namespace kernelpad
