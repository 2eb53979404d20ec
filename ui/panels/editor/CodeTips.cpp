#include "ui/panels/editor/CodeTips.h"

#include "ui/panels/editor/CodeEditor.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/panels/editor/LiveDiagnostics.h"
#include "ui/panels/editor/Vocabulary.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QLabel>
#include <QScrollBar>
#include <QTextDocument>
#include <QToolTip>

namespace kernelpad {
namespace {

constexpr int widestTip = 640;

/// With that argument in bold, unless it is negative.
QString signatureHtml(const QString &signature, int argument)
{
    const qsizetype open = signature.indexOf(u'(');
    const qsizetype close = signature.indexOf(u')', open);
    QString html = signature.toHtmlEscaped();
    if (argument >= 0 && open >= 0 && close > open) {
        QStringList parameters = signature.mid(open + 1, close - open - 1).toHtmlEscaped().split(u',');
        const qsizetype index =
            parameters.last().endsWith(u"...") ? std::min<qsizetype>(argument, parameters.size() - 1) : argument;
        if (index < parameters.size())
            parameters[index] = QStringLiteral("<b>%1</b>").arg(parameters[index]);
        html = signature.left(open + 1).toHtmlEscaped() + parameters.join(u',') + signature.mid(close).toHtmlEscaped();
    }
    return QStringLiteral("<div style=\"font-family:'%1'\">%2</div>").arg(Theme::monospace().family(), html);
}

QString tipHtml(const BuiltIn &entry, int argument = -1)
{
    QString html;
    for (const QString &signature : entry.signatures)
        html += signatureHtml(signature, argument);
    return entry.explanation.isEmpty() ? html
                                       : html + QStringLiteral("<div>%1</div>").arg(entry.explanation.toHtmlEscaped());
}

} // namespace

CodeTips::CodeTips(EditorPane &pane, LiveDiagnostics &liveDiagnostics, QWidget &window, QObject *parent)
    : QObject(parent)
    , m_pane(pane)
    , m_diagnostics(liveDiagnostics)
    , m_tip(new QLabel(&window))
{
    m_tip->setObjectName(QStringLiteral("codeTip"));
    m_tip->setTextFormat(Qt::RichText);
    m_tip->setWordWrap(true);
    m_tip->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_tip->hide();
    connect(&pane, &EditorPane::currentChanged, this, &CodeTips::attach);
    attach();
}

void CodeTips::attach()
{
    hideTip();
    if (m_editor) {
        for (QObject *part : std::array<QObject *, 3>{m_editor, m_editor->viewport(), m_editor->verticalScrollBar()}) {
            part->removeEventFilter(this);
            part->disconnect(this);
        }
    }
    m_editor = m_pane.currentFile() ? &m_pane.current() : nullptr;
    if (!m_editor)
        return;
    m_editor->installEventFilter(this);
    m_editor->viewport()->installEventFilter(this);
    connect(m_editor, &QsciScintillaBase::SCN_CHARADDED, this, [this](int character) {
        if (m_followsCall || character == '(' || character == ',')
            showSignature();
    });
    connect(m_editor, &QsciScintilla::cursorPositionChanged, this, &CodeTips::onMoved);
    connect(m_editor->verticalScrollBar(), &QScrollBar::valueChanged, this, &CodeTips::hideTip);
}

void CodeTips::onMoved()
{
    if (m_followsCall)
        showSignature();
    else if (m_tip->isVisible() && caretIn(*m_editor) != m_shownAt)
        hideTip();
}

bool CodeTips::eventFilter(QObject *watched, QEvent *event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::KeyPress || type == QEvent::Leave)
        ++m_gesture;
    if (type == QEvent::FocusOut
        || (type == QEvent::KeyPress && static_cast<QKeyEvent *>(event)->key() == Qt::Key_Escape))
        hideTip();
    if (type != QEvent::ToolTip || !m_editor || watched != m_editor->viewport())
        return false;
    hover(static_cast<QHelpEvent *>(event)->pos());
    return true;
}

std::optional<BuiltIn> CodeTips::functionNamed(const QString &name) const
{
    BuiltIn own;
    for (const CodeSymbol &symbol : m_diagnostics.outline()) {
        if (const QString declaration = qString(symbol.declaration);
            qString(symbol.name) == name && declaration.contains(name + u'('))
            own.signatures += declaration;
    }
    if (!own.signatures.isEmpty())
        return own;
    const BuiltIn *builtIn = builtInNamed(name);
    return builtIn && !builtIn->signatures.isEmpty() ? std::optional(*builtIn) : std::nullopt;
}

void CodeTips::showSignature()
{
    if (!m_editor)
        return;
    for (const OpenCall &call : callsAround(*m_editor, caretIn(*m_editor))) {
        // After a type, the name is being declared.
        const QString before = wordAt(*m_editor, std::max(0L, call.function.start - 1)).text;
        const bool isDeclared = textBetween(*m_editor, call.function.start - 1, call.function.start) == u' '
                                && !before.isEmpty() && !isOneOf(before.toStdString(), "return else do");
        if (const std::optional<BuiltIn> function = functionNamed(call.function.text); function && !isDeclared) {
            showTip(tipHtml(*function, call.argument), call.function.start);
            m_followsCall = true;
            return;
        }
    }
    hideTip();
}

void CodeTips::explain(const CodeWord &word, const std::function<void(const QString &)> &show)
{
    const BuiltIn *builtIn = isCodeAt(*m_editor, word.start) ? builtInNamed(word.text) : nullptr;
    // A variable may have a function's name, as `length` often has.
    const bool isCalled = textBetween(*m_editor, word.end, word.end + 2).trimmed().startsWith(u'(');
    const bool isOwn = std::ranges::count(m_diagnostics.outline(), word.text.toStdString(), &CodeSymbol::name) > 0;
    const std::uint64_t gesture = ++m_gesture;
    if (word.text.isEmpty() || (builtIn && !isOwn && (isCalled || builtIn->signatures.isEmpty()))) {
        show(builtIn ? tipHtml(*builtIn) : QString());
        return;
    }
    m_diagnostics.ask({CodeQuestion::Kind::Describe, placeAt(*m_editor, word.start, m_pane.currentFile().value_or(""))},
                      [=, this](const Outcome &, const CodeAnswer &answer) {
                          if (gesture != m_gesture || !m_editor)
                              return;
                          if (answer.symbols.empty() || qString(answer.symbols[0].name) != word.text)
                              show(builtIn ? tipHtml(*builtIn) : QString());
                          else
                              show(tipHtml({{qString(answer.symbols[0].declaration)}}));
                      });
}

void CodeTips::hover(QPoint point)
{
    const long position = m_editor->SendScintilla(QsciScintillaBase::SCI_CHARPOSITIONFROMPOINTCLOSE,
                                                  static_cast<unsigned long>(point.x()), long{point.y()});
    const CodeWord word = position < 0 ? CodeWord() : wordAt(*m_editor, position);
    explain(word, [=, this](const QString &html) {
        QWidget *viewport = m_editor->viewport();
        // Qt would wrap it into a narrow column.
        QTextDocument measure;
        measure.setDefaultFont(QToolTip::font());
        measure.setHtml(html);
        const QString sized = QStringLiteral("<table width=%1><tr><td>%2</table>")
                                  .arg(QString::number(std::min(widestTip, qRound(measure.idealWidth()))), html);
        QToolTip::showText(viewport->mapToGlobal(point), html.isEmpty() ? html : sized, viewport,
                           rectOf(*m_editor, word.start, word.end));
    });
}

void CodeTips::explainAtCursor()
{
    if (!m_editor)
        return;
    const CodeWord word = wordAt(*m_editor, caretIn(*m_editor));
    explain(word, [this, word](const QString &html) {
        if (html.isEmpty())
            say(tr("There is nothing to explain here."));
        else
            showTip(html, word.start);
    });
}

void CodeTips::say(const QString &text)
{
    if (m_editor)
        showTip(tipHtml({{}, text}), caretIn(*m_editor));
}

void CodeTips::showTip(const QString &html, long position)
{
    const Theme &theme = Theme::current();
    const QString look = QStringLiteral("color:%1; background:%2; border:1px solid %3; padding:3px")
                             .arg(theme.text.name(), theme.tint(theme.accent, 0.08F).name(), theme.line.name());
    if (m_tip->styleSheet() != look)
        m_tip->setStyleSheet(look);
    m_tip->setText(html);
    m_tip->setWordWrap(false);
    const int width = std::min(widestTip, m_tip->sizeHint().width() + 2);
    m_tip->setWordWrap(true);
    m_tip->resize(width, m_tip->heightForWidth(width));
    showBeside(*m_tip, *m_editor, position, true);
    m_followsCall = false;
    m_shownAt = caretIn(*m_editor);
}

void CodeTips::hideTip()
{
    ++m_gesture;
    m_followsCall = false;
    m_tip->hide();
}

} // namespace kernelpad
