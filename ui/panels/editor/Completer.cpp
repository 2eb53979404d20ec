#include "ui/panels/editor/Completer.h"

#include "ui/panels/editor/CodeEditor.h"
#include "ui/panels/editor/CodeText.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/panels/editor/LiveDiagnostics.h"
#include "ui/panels/editor/Vocabulary.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>
#include <QSet>
#include <QTreeWidget>

namespace kernelpad {
namespace {

enum OfferRank { VariableRank, FunctionRank, LanguageRank, SnippetRank, MacroRank };

constexpr int leastTyped = 2;
constexpr int mostOffers = 200;
constexpr int visibleOffers = 8;
constexpr int widestList = 620;

} // namespace

Completer::Completer(EditorPane &pane, LiveDiagnostics &liveDiagnostics, QWidget &window, QObject *parent)
    : QObject(parent)
    , m_pane(pane)
    , m_diagnostics(liveDiagnostics)
    , m_list(new QTreeWidget(&window))
{
    m_list->setObjectName(QStringLiteral("completions"));
    m_list->setAccessibleName(tr("Completions"));
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setFont(Theme::monospace());
    m_list->hide();
    connect(m_list, &QTreeWidget::clicked, this, &Completer::accept, Qt::QueuedConnection);
    connect(&pane, &EditorPane::currentChanged, this, &Completer::attach);
    attach();
}

void Completer::attach()
{
    end();
    if (m_editor) {
        m_editor->removeEventFilter(this);
        m_editor->disconnect(this);
        m_editor->verticalScrollBar()->disconnect(this);
    }
    m_editor = m_pane.currentFile() ? &m_pane.current() : nullptr;
    if (!m_editor)
        return;
    m_editor->installEventFilter(this);
    connect(m_editor, &QsciScintillaBase::SCN_CHARADDED, this, &Completer::onTyped);
    connect(m_editor, &QsciScintilla::cursorPositionChanged, this, &Completer::refresh);
    connect(m_editor->verticalScrollBar(), &QScrollBar::valueChanged, this, &Completer::end);
}

std::vector<Completer::Offer> Completer::languageOffers()
{
    std::vector<Offer> offers;
    for (const QString &word : vocabulary().offered) {
        const BuiltIn *builtIn = builtInNamed(word);
        offers.push_back({word, builtIn ? builtIn->signatures.value(0) : QString(), LanguageRank});
    }
    for (const Snippet &snippet : vocabulary().snippets)
        offers.push_back({snippet.word, tr("Snippet: %1").arg(snippet.title), SnippetRank, &snippet});
    return offers;
}

bool Completer::followsMemberMark(long position) const
{
    const QString before = textBetween(*m_editor, position - 2, position);
    return before.endsWith(u'.') || before == u"->";
}

void Completer::onTyped(int character)
{
    refresh();
    const long caret = caretIn(*m_editor);
    const CodeWord word = wordAt(*m_editor, caret);
    const bool isWanted =
        followsMemberMark(word.start) || (isNamePart(static_cast<char>(character)) && caret - word.start >= leastTyped);
    if (m_isAutomatic && m_start < 0 && isWanted && word.end == caret && isCodeAt(*m_editor, caret - 1))
        start();
}

void Completer::start()
{
    if (!m_editor || m_editor->isReadOnly())
        return;
    m_editor->setFocus();
    m_start = wordAt(*m_editor, caretIn(*m_editor)).start;
    const bool isMember = followsMemberMark(m_start);
    m_offers = isMember ? std::vector<Offer>() : languageOffers();
    m_shown.clear();
    refresh();
    m_diagnostics.ask({CodeQuestion::Kind::Complete, placeAt(*m_editor, m_start, m_pane.currentFile().value_or(""))},
                      [this, isMember, start = m_start](const Outcome &, const CodeAnswer &answer) {
                          if (start == m_start)
                              addSymbols(answer.symbols, isMember);
                      });
}

void Completer::addSymbols(const std::vector<CodeSymbol> &symbols, bool areMembers)
{
    QSet<QString> variables;
    for (const CodeSymbol &symbol : symbols) {
        if (symbol.kind == SymbolKind::Variable)
            variables += qString(symbol.name);
    }
    // A variable may hide a built-in function.
    std::erase_if(m_offers, [&](const Offer &offer) { return !offer.snippet && variables.contains(offer.word); });
    QSet<QString> known;
    for (const Offer &offer : m_offers)
        known += offer.snippet ? QString() : offer.word;
    for (const CodeSymbol &symbol : symbols) {
        const QString word = qString(symbol.name);
        if (known.contains(word))
            continue;
        known += word;
        const bool isOwn = std::ranges::count(m_diagnostics.outline(), symbol.name, &CodeSymbol::name) > 0;
        const int rank = areMembers || symbol.kind == SymbolKind::Variable ? VariableRank
                         : isOwn || symbol.kind == SymbolKind::Function    ? FunctionRank
                                                                           : MacroRank;
        m_offers.push_back({word, symbol.declaration == symbol.name ? QString() : qString(symbol.declaration), rank});
    }
    refresh();
}

bool Completer::isAtWord() const
{
    return m_start >= 0 && m_editor && wordAt(*m_editor, caretIn(*m_editor)).start == m_start;
}

void Completer::refresh()
{
    if (!isAtWord()) {
        end();
        return;
    }
    const QString typed = textBetween(*m_editor, m_start, caretIn(*m_editor));
    std::vector<Offer> matches;
    std::ranges::copy_if(m_offers, std::back_inserter(matches), [&](const Offer &offer) {
        return offer.word.startsWith(typed, Qt::CaseInsensitive) && (offer.word[0] != u'_' || !typed.isEmpty());
    });
    std::ranges::stable_sort(matches, {}, [&](const Offer &offer) {
        return std::tuple(offer.word != typed, !offer.word.startsWith(typed), offer.rank);
    });
    const bool isComplete = matches.size() == 1 && matches[0].word == typed && !matches[0].snippet;
    matches.resize(isComplete ? 0 : std::min<std::size_t>(matches.size(), mostOffers));
    if (matches.empty() || !std::ranges::equal(matches, m_shown, {}, &Offer::word, &Offer::word)) {
        m_shown = std::move(matches);
        showOffers();
    }
}

void Completer::showOffers()
{
    const QString picked = m_list->currentIndex().row() > 0 ? m_list->currentItem()->text(0) : QString();
    m_list->clear();
    m_diagnostics.hold(!m_shown.empty());
    if (m_shown.empty()) {
        m_list->hide();
        return;
    }
    for (const Offer &offer : m_shown) {
        auto *item = new QTreeWidgetItem(m_list, {offer.word, offer.detail});
        item->setForeground(1, Theme::current().muted);
        if (!m_list->currentItem() || offer.word == picked)
            m_list->setCurrentItem(item);
    }
    const QFontMetrics metrics = m_list->fontMetrics();
    std::array<int, 2> widths{};
    for (const Offer &offer : m_shown)
        widths = {std::max(widths[0], metrics.horizontalAdvance(offer.word) + 20),
                  std::max(widths[1], metrics.horizontalAdvance(offer.detail) + 12)};
    m_list->setColumnWidth(0, widths[0]);
    m_list->header()->setMinimumSectionSize(0);
    m_list->setColumnWidth(1, 0); // It stretches.
    const int frame = 2 * m_list->frameWidth();
    const int rows = std::min(visibleOffers, m_list->topLevelItemCount());
    m_list->resize(
        std::min(widestList, widths[0] + widths[1] + frame + m_list->verticalScrollBar()->sizeHint().width()),
        rows * m_list->sizeHintForRow(0) + frame);
    showBeside(*m_list, *m_editor, m_start, false);
}

bool Completer::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::FocusOut || event->type() == QEvent::Resize)
        end();
    return event->type() == QEvent::KeyPress && m_start >= 0 && takeKey(*static_cast<QKeyEvent *>(event));
}

bool Completer::takeKey(const QKeyEvent &key)
{
    refresh(); // The editor tells of a moved cursor only as it paints.
    if (m_shown.empty() || (key.modifiers() & ~Qt::KeypadModifier))
        return false;
    const auto move = [this](int rows) {
        const int row = std::clamp(m_list->currentIndex().row() + rows, 0, m_list->topLevelItemCount() - 1);
        m_list->setCurrentItem(m_list->topLevelItem(row));
        return true;
    };
    switch (key.key()) {
    case Qt::Key_Up: return move(-1);
    case Qt::Key_Down: return move(1);
    case Qt::Key_PageUp: return move(-visibleOffers);
    case Qt::Key_PageDown: return move(visibleOffers);
    case Qt::Key_Return:
    case Qt::Key_Enter: return accept();
    case Qt::Key_Tab: accept(); return true;
    case Qt::Key_Escape:
        m_offers.clear(); // So it stays away for the rest of this word.
        refresh();
        return true;
    default: return false;
    }
}

bool Completer::accept()
{
    const int row = m_list->currentIndex().row();
    if (!isAtWord() || row < 0)
        return false;
    const Offer offer = m_shown.at(row);
    const CodeWord word = wordAt(*m_editor, caretIn(*m_editor));
    end();
    if (!offer.snippet && offer.word == word.text)
        return false;
    insertSnippet(*m_editor, word.start, caretIn(*m_editor), offer.snippet ? offer.snippet->text : offer.word);
    return true;
}

void Completer::end()
{
    if (std::exchange(m_start, -1) < 0)
        return;
    m_offers.clear();
    m_shown.clear();
    showOffers();
}

} // namespace kernelpad
