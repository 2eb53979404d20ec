#include "ui/panels/editor/Navigator.h"

#include "core/languages/Expansion.h"
#include "ui/panels/editor/CodeEditor.h"
#include "ui/panels/editor/CodeText.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/panels/editor/LiveDiagnostics.h"
#include "ui/panels/editor/Vocabulary.h"
#include "ui/state/Document.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QMenu>
#include <QMouseEvent>
#include <QToolButton>

namespace kernelpad {

Navigator::Navigator(Document &document, EditorPane &pane, LiveDiagnostics &liveDiagnostics, QObject *parent)
    : QObject(parent)
    , m_document(document)
    , m_pane(pane)
    , m_diagnostics(liveDiagnostics)
    , m_outline(new QMenu(&pane))
    , m_button(makeMenuButton(tr("Outline"), m_outline))
{
    m_outline->setObjectName(QStringLiteral("outline"));
    m_button->setAutoRaise(true);
    m_button->setFocusPolicy(Qt::NoFocus);
    pane.setCorner(m_button);
    connect(m_outline, &QMenu::aboutToShow, this, &Navigator::fillOutline);
    connect(&document, &Document::replaced, this, [this] {
        m_trail.clear();
        emit moved();
    });
    const auto attach = [this] {
        m_pane.current().viewport()->installEventFilter(this);
        m_button->setEnabled(m_pane.currentFile().has_value());
    };
    connect(&pane, &EditorPane::currentChanged, this, attach);
    attach();
}

bool Navigator::eventFilter(QObject *, QEvent *event)
{
    if (event->type() != QEvent::MouseButtonRelease)
        return false;
    // The press has put the cursor there.
    const auto *mouse = static_cast<QMouseEvent *>(event);
    if (mouse->button() == Qt::LeftButton && mouse->modifiers() == Qt::ControlModifier)
        QMetaObject::invokeMethod(this, &Navigator::goToDefinition, Qt::QueuedConnection);
    return false;
}

CodePlace Navigator::cursor() const
{
    return placeAt(m_pane.current(), caretIn(m_pane.current()), m_pane.currentFile().value_or(""));
}

void Navigator::goToDefinition()
{
    if (!m_pane.currentFile())
        return;
    const CodeEditor &editor = m_pane.current();
    const CodePlace from = cursor();
    if (const QString line = editor.text(from.line - 1); QString(line).remove(u' ').trimmed().startsWith(u"#include")) {
        openInclude(line.toStdString());
        return;
    }
    const CodeWord word = wordAt(editor, caretIn(editor));
    m_diagnostics.ask(
        {CodeQuestion::Kind::Describe, placeAt(editor, word.start, from.file)},
        [=, this, revision = m_diagnostics.revision()](const Outcome &outcome, const CodeAnswer &answer) {
            if (revision != m_diagnostics.revision() || from != cursor())
                return;
            const bool isFound = !answer.symbols.empty() && qString(answer.symbols[0].name) == word.text;
            if (isFound && answer.symbols[0].place.line > 0)
                jump(answer.symbols[0].place);
            else if (!outcome.ok())
                emit refused(sentence(outcome.message));
            else if (isFound || builtInNamed(word.text))
                emit refused(
                    tr("%1 comes from the language or the project's defines, and is in no file.").arg(word.text));
            else
                emit refused(tr("No definition was found."));
        });
}

void Navigator::openInclude(const std::string &line)
{
    const std::string file = m_pane.currentFile().value_or("");
    const std::string from = file.empty() ? m_document.project().sourcePath.string() : file;
    // The expansion of that line alone ends in the header, or in one that it includes. So the first other file is it.
    std::string header;
    const Outcome outcome = attempt([&] {
        const Expansion expansion = expand(line, from, m_document.project().buildOptions());
        const auto lines = std::ranges::count(expansion.program.text, '\n');
        for (int number = 1; number <= lines && header.empty(); ++number) {
            if (const SourceLine origin = expansion.lines.origin(number); origin.file != from)
                header = origin.file;
        }
    });
    if (header.empty())
        emit refused(outcome.ok() ? tr("That header is empty, or was not found.") : sentence(outcome.message));
    else
        jump({header, 1, 1});
}

void Navigator::jump(const CodePlace &place)
{
    m_trail.push_back(cursor());
    m_pane.goTo({place.file, place.line, place.column});
    emit moved();
}

void Navigator::goBack()
{
    if (m_trail.empty())
        return;
    const CodePlace place = m_trail.back();
    m_trail.pop_back();
    m_pane.goTo({place.file, place.line, place.column});
    emit moved();
}

void Navigator::showOutline()
{
    m_outline->popup(m_button->mapToGlobal(m_button->rect().bottomLeft()));
}

void Navigator::fillOutline()
{
    constexpr qsizetype mostEntries = 100;
    m_outline->clear();
    const CodePlace here = cursor();
    for (const CodeSymbol &symbol : m_diagnostics.outline()) {
        if (symbol.place.line == 0 || symbol.place.file != here.file || m_outline->actions().size() >= mostEntries)
            continue;
        const QString text = asLabel(qString(shortened(symbol.declaration, 70)));
        QAction *action = m_outline->addAction(QStringLiteral("%1\t%2").arg(text, QString::number(symbol.place.line)),
                                               this, [this, place = symbol.place] { jump(place); });
        QFont font = action->font();
        font.setBold(symbol.kind == SymbolKind::Kernel);
        action->setFont(font);
        if (symbol.place.line <= here.line || !m_outline->activeAction())
            m_outline->setActiveAction(action);
    }
    if (m_outline->isEmpty()) {
        const Outcome &outcome = m_diagnostics.outcome();
        m_outline->addAction(outcome.ok() ? tr("No functions, types or macros") : asLabel(sentence(outcome.message)))
            ->setEnabled(false);
    }
}

} // namespace kernelpad
