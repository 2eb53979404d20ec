#pragma once

#include "core/engine/CodeAnalyzer.h"

#include <QTimer>

namespace kernelpad {

class Banner;
class EditorPane;
class AppState;

/// Has the analyzer read the source after each short pause in typing, and shows its messages and hints.
class LiveDiagnostics : public QObject
{
    Q_OBJECT

public:
    LiveDiagnostics(AppState &state, EditorPane &pane, QObject *parent);

    /// Asks the analyzer a question about the document as it is now.
    void ask(const CodeQuestion &question, CodeAnalyzer::Listener listener);
    /// Has the analyzer review the source now, without waiting for a pause in typing.
    void review();
    /// While `isHeld` is true, new messages are not shown, since they would move the lines below them.
    void hold(bool isHeld);
    /// Whether the document as it is now has been reviewed, or the analyzer has failed on it.
    bool isCurrent() const { return m_reviewed == m_revision; }
    /// Changes with every edit.
    std::uint64_t revision() const { return m_revision; }
    /// The symbols from the last review. Later edits may have made them out of date.
    const std::vector<CodeSymbol> &outline() const { return m_answer.symbols; }
    /// The outcome of the last review. If the analyzer has failed, it says why outline() is empty.
    const Outcome &outcome() const { return m_outcome; }
    bool hasFix() const;
    void applyFix();

signals:
    void reviewed();
    void hintChanged();

private:
    void onChanged();
    void show();
    /// The most severe hint, and among equals the nearest to the cursor; or null. Errors are skipped if the driver has
    /// built the same text successfully.
    const CodeHint *chosenHint() const;
    void showHint();
    void apply(const CodeHint &hint);

    AppState &m_state;
    EditorPane &m_pane;
    Banner *m_banner;
    CodeAnalyzer m_analyzer;
    QTimer m_pause;
    std::uint64_t m_revision = 1;
    std::uint64_t m_reviewed = 0;
    CodeAnswer m_answer;
    Outcome m_outcome;
    std::optional<CodeHint> m_shownHint;
    bool m_isHeld = false;
};

} // namespace kernelpad
