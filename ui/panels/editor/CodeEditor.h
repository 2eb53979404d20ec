#pragma once

#include "core/base/Outcome.h"
#include "ui/panels/editor/CostMargin.h"

#include <Qsci/qsciscintilla.h>

namespace kernelpad {

class Lexer;

/// An editor for a kernel, a Lua script or a Python file, which shows a build's messages under their lines.
class CodeEditor : public QsciScintilla
{
    Q_OBJECT

public:
    enum class Language { Kernel, Lua, Python };

    explicit CodeEditor(QWidget *parent = nullptr)
        : CodeEditor(Language::Kernel, parent)
    {}
    explicit CodeEditor(Language language, QWidget *parent = nullptr);

    /// The text. Bytes that are not valid UTF-8 are returned unchanged.
    std::string contents() const;
    /// Replaces the text and clears the undo history. New lines get the line ending that `source` uses.
    void load(std::string_view source);
    /// Replaces the text as one step of Undo. The cursor keeps its line number.
    void replaceText(std::string_view source);
    /// The diagnostics must be those of this file.
    void showDiagnostics(const std::vector<Diagnostic> &diagnostics);
    bool hasMessages() const { return !m_marks.empty(); }
    /// Moves the cursor to the diagnostic, even if edits have moved its line.
    void goTo(const Diagnostic &diagnostic);
    void showCosts(const LineCosts &costs, const QString &note);
    /// Dims these lines, and puts a ring beside each.
    void showLinesNotRun(const std::vector<int> &lines);
    bool isDimmed(int line) const;
    /// Marks the line that a replay is at, and scrolls to it. Line 0 removes the mark.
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
    /// Changes the indentation of the selected lines. Returns false, and does nothing, unless the selection spans
    /// several lines and the text is editable.
    bool indentSelection(int spaces);
    void underline(const Diagnostic &diagnostic);
    void showMessages();
    int messageWidth() const;
    long positionOf(int line, int column) const;

    Lexer *m_lexer;
    CostMargin *m_costs;
    bool m_followsEscape = false;
    /// The width in characters to which the messages were last wrapped.
    int m_messageWidth = 0;
    /// Each diagnostic, with the handle of a marker that moves with its line.
    std::vector<std::pair<Diagnostic, int>> m_marks;
};

} // namespace kernelpad
