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

/// The list of what the word at the cursor could become. The editor keeps the focus all the while.
class Completer : public QObject
{
    Q_OBJECT

public:
    Completer(EditorPane &pane, LiveDiagnostics &liveDiagnostics, QWidget &window, QObject *parent);

    /// The language's own words are there at once, and the analyzer's join them.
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

    static const std::vector<Offer> &languageOffers();
    void attach();
    void onTyped(int character);
    bool followsMemberMark(long position) const;
    void addSymbols(const std::vector<CodeSymbol> &symbols, bool areMembers);
    bool isAtWord() const;
    void refresh();
    void showOffers();
    bool takeKey(const QKeyEvent &key);
    /// False if the word is complete already.
    bool accept();
    void end();

    EditorPane &m_pane;
    LiveDiagnostics &m_diagnostics;
    QTreeWidget *m_list;
    QPointer<CodeEditor> m_editor;
    bool m_isAutomatic = true;
    long m_start = -1; ///< Of the word that is being completed, if one is.
    std::vector<Offer> m_offers;
    std::vector<Offer> m_shown;
};

} // namespace kernelpad
