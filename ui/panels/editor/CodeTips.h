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

    /// It follows the cursor until that leaves the call.
    void showSignature();
    void explainAtCursor();
    /// Plain text, at the cursor until that moves.
    void say(const QString &text);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void attach();
    void onMoved();
    std::optional<BuiltIn> functionNamed(const QString &name) const;
    /// `show` gets HTML, which is empty if there is nothing to say. It is not called if the user has gone on.
    void explain(const CodeWord &word, const std::function<void(const QString &)> &show);
    void hover(QPoint point);
    void showTip(const QString &html, long position);
    void hideTip();

    EditorPane &m_pane;
    LiveDiagnostics &m_diagnostics;
    QLabel *m_tip;
    QPointer<CodeEditor> m_editor;
    bool m_followsCall = false;
    long m_shownAt = -1;         ///< Where the cursor was.
    std::uint64_t m_gesture = 0; ///< Counts what makes an awaited explanation unwanted.
};

} // namespace kernelpad
