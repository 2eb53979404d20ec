#pragma once

#include "core/model/CodeFacts.h"

#include <QObject>
#include <QPointer>

class QKeyEvent;
class QTreeWidget;

namespace kernelpad {

class CodeEditor;
class EditorPane;
class LiveDiagnostics;
struct Snippet;

/// The list of completions for the word at the cursor. The editor keeps the focus while the list is shown.
class Completer : public QObject
{
    Q_OBJECT

public:
    Completer(EditorPane &pane, LiveDiagnostics &liveDiagnostics, QWidget &window, QObject *parent);

    /// Opens the list with the language's own words, and adds the analyzer's symbols when they arrive.
    void start();
    void setAutomatic(bool isAutomatic) { m_isAutomatic = isAutomatic; }

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    struct Offer
    {
        QString word;
        QString detail;
        int rank = 0; ///< Lower ones come first.
        const Snippet *snippet = nullptr;
    };

    static std::vector<Offer> languageOffers();
    void attach();
    void onTyped(int character);
    bool followsMemberMark(long position) const;
    void addSymbols(const std::vector<CodeSymbol> &symbols, bool areMembers);
    bool isAtWord() const;
    void refresh();
    void showOffers();
    bool takeKey(const QKeyEvent &key);
    /// Inserts the selected completion. Returns false if none is selected, or if the word is already complete.
    bool accept();
    void end();

    EditorPane &m_pane;
    LiveDiagnostics &m_diagnostics;
    QTreeWidget *m_list;
    QPointer<CodeEditor> m_editor;
    bool m_isAutomatic = true;
    long m_start = -1; ///< The start of the word that is being completed, or -1.
    std::vector<Offer> m_offers;
    std::vector<Offer> m_shown;
};

} // namespace kernelpad
