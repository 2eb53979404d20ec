#pragma once

#include "core/base/Outcome.h"
#include "ui/panels/editor/CostMargin.h"

#include <Qsci/qsciscintilla.h>

namespace kernelpad {

class Lexer;

/// An editor for OpenCL C or Lua, which shows a build's messages under their lines.
class CodeEditor : public QsciScintilla
{
    Q_OBJECT

public:
    enum class Language { OpenCl, Lua };

    explicit CodeEditor(QWidget *parent = nullptr)
        : CodeEditor(Language::OpenCl, parent)
    {}
    explicit CodeEditor(Language language, QWidget *parent = nullptr);

    /// The text, with any bytes that are not UTF-8 as they came.
    std::string contents() const;
    /// Starts a new history of edits. New lines end as the text's own do.
    void load(std::string_view source);
    /// As one step of Undo. The cursor stays in its line.
    void replaceText(std::string_view source);
    /// The diagnostics must be those of this file.
    void showDiagnostics(const std::vector<Diagnostic> &diagnostics);
    bool hasMessages() const { return !m_marks.empty(); }
    /// Follows the message's line if edits have moved it.
    void goTo(const Diagnostic &diagnostic);
    void showCosts(const LineCosts &costs, const QString &note);
    /// Dims them, and puts a ring beside each.
    void showLinesNotRun(const std::vector<int> &lines);
    bool isDimmed(int line) const;
    /// Marks the line that a replay is at, and brings it into sight. 0 for none.
    void showStep(int line);
    /// Scrolls only if the line is out of sight, and leaves the cursor where it is.
    void reveal(int line);
    int stepLine() const;
    void toggleComment();
    void undo() override;
    void redo() override;
    bool isUnderlined(int line, int column) const;

protected:
    void changeEvent(QEvent *event) override;
    /// Tab indents, unless it follows Escape.
    bool focusNextPrevChild(bool isNext) override;
    void keyPressEvent(QKeyEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void setBytes(std::string_view source);
    void releaseMenuKeys();
    void applyTheme();
    void fitMargin();
    /// False unless the selection spans lines, and may be edited.
    bool indentSelection(int spaces);
    void underline(const Diagnostic &diagnostic);
    void showMessages();
    int messageWidth() const;
    long positionOf(int line, int column) const;

    Lexer *m_lexer;
    CostMargin *m_costs;
    bool m_followsEscape = false;
    int m_messageWidth = 0;                          ///< In characters, as the messages were last wrapped.
    std::vector<std::pair<Diagnostic, int>> m_marks; ///< With the handle of a marker that moves with the line.
};

} // namespace kernelpad
