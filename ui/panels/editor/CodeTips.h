#pragma once

#include "ui/panels/editor/CodeText.h"

#include <QObject>
#include <QPointer>

#include <optional>

class QLabel;

namespace kernelpad {

class EditorPane;
class LiveDiagnostics;
struct BuiltIn;

/// Says what a name is, under the mouse or at the cursor, and which argument of a call is being typed.
class CodeTips : public QObject
{
    Q_OBJECT

public:
    CodeTips(EditorPane &pane, LiveDiagnostics &liveDiagnostics, QWidget &window, QObject *parent);

    /// Shows the signature of the call around the cursor, and updates it until the cursor leaves the call.
    void showSignature();
    void explainAtCursor();
    /// Shows plain text in a tip at the cursor, until the cursor moves.
    void say(const QString &text);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void attach();
    void onMoved();
    std::optional<BuiltIn> functionNamed(const QString &name) const;
    /// Passes an explanation of the word to `show` as HTML, which is empty if there is none. `show` is not called if
    /// the user does something else before the analyzer answers.
    void explain(const CodeWord &word, const std::function<void(const QString &)> &show);
    void hover(QPoint point);
    void showTip(const QString &html, long position);
    void hideTip();

    EditorPane &m_pane;
    LiveDiagnostics &m_diagnostics;
    QLabel *m_tip;
    QPointer<CodeEditor> m_editor;
    bool m_followsCall = false;
    long m_shownAt = -1;         ///< The cursor's position when the tip was shown.
    std::uint64_t m_gesture = 0; ///< Incremented by each action that makes a pending explanation obsolete.
};

} // namespace kernelpad
