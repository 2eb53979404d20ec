#include "ui/panels/editor/CodeEditor.h"

#include "ui/panels/editor/BulkEdits.h"
#include "ui/panels/editor/KernelLexer.h"
#include "ui/panels/editor/LuaLexer.h"
#include "ui/panels/editor/PythonLexer.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/ShownLanguage.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QKeyEvent>
#include <QStyle>
#include <Qsci/qscicommandset.h>

#include <map>

namespace kernelpad {
namespace {

constexpr int numberMargin = 0;
constexpr int symbolMargin = 1;
constexpr int spacesPerIndent = 4;
constexpr int stepArrow = 3;
constexpr int stepBackground = 4;
constexpr int notRunRing = 5;
constexpr int notRunIndicator = 16;
constexpr std::array severities{Severity::Error, Severity::Warning, Severity::Note};

// Each severity has a marker, an indicator and a style of its own. A higher marker is drawn over a lower one.

int markerOf(Severity severity)
{
    return 2 - static_cast<int>(severity);
}

int indicatorOf(Severity severity)
{
    return 8 + static_cast<int>(severity); // Lower ones are the lexer's.
}

int styleOf(Severity severity)
{
    return 200 + static_cast<int>(severity);
}

/// Breaks at spaces. Each line starts with `indent` of them, and the first with a hook.
QString wrapped(const QString &message, int indent, int width)
{
    QStringList lines{QString(indent, u' ') + u'└'};
    for (const QString &word : message.split(u' ')) {
        if (lines.last().size() + 1 + word.size() > width && lines.last().size() > indent + 1)
            lines += QString(indent + 1, u' ');
        lines.last() += u' ' + word;
    }
    return lines.join(u'\n');
}

Lexer *makeLexer(CodeEditor::Language language, QObject *editor)
{
    switch (language) {
    case CodeEditor::Language::Lua: return new LuaLexer(editor);
    case CodeEditor::Language::Python: return new PythonLexer(editor);
    default: return new KernelLexer(editor);
    }
}

qsizetype indentLength(const QString &line)
{
    return std::ranges::find_if(line, [](QChar c) { return c != u' ' && c != u'\t'; }) - line.begin();
}

} // namespace

CodeEditor::CodeEditor(Language language, QWidget *parent)
    : QsciScintilla(parent)
    , m_lexer(makeLexer(language, this))
    , m_costs(new CostMargin(*this))
{
    setAccessibleName(language == Language::Lua ? tr("Host script") : tr("Kernel source"));
    setAccessibleDescription(tr("Escape and then Tab leave the editor"));
    setFrameShape(QFrame::NoFrame);
    setUtf8(true);
    setLexer(&m_lexer->styles());
    setAutoIndent(true);
    m_lexer->styles().setAutoIndentStyle(AiMaintain); // keyPressEvent() adds the rest.
    setIndentationsUseTabs(false);
    setTabWidth(spacesPerIndent);
    setBackspaceUnindents(true);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setCaretWidth(2);
    setMarginLineNumbers(numberMargin, true);
    setMarginWidth(symbolMargin, 16);
    setExtraAscent(1);
    setExtraDescent(1);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setAnnotationDisplay(AnnotationStandard);
    releaseMenuKeys();
    followLanguage(this, [this] { applyTheme(); }); // That loads the language's words too.
    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitMargin);
    connect(this, &QsciScintillaBase::SCN_ZOOM, this, &CodeEditor::fitMargin);
}

/// Scintilla binds most Ctrl keys itself, which would hide the menus' shortcuts.
void CodeEditor::releaseMenuKeys()
{
    const auto clashes = [](int key) {
        const int plain = QKeyCombination::fromCombined(key).key();
        return (key & Qt::CTRL) && plain < Qt::Key_Escape && plain != Qt::Key_A;
    };
    for (QsciCommand *command : standardCommands()->commands()) {
        if (clashes(command->key()))
            command->setKey(0);
        if (clashes(command->alternateKey()))
            command->setAlternateKey(0);
    }
}

void CodeEditor::applyTheme()
{
    const Theme &theme = Theme::current();
    m_lexer->applyTheme();
    setLexer(&m_lexer->styles()); // This resets the margins' colours, so they follow it.
    setMarginsFont(m_lexer->styles().defaultFont());
    setMarginsBackgroundColor(theme.base);
    setMarginsForegroundColor(theme.muted);
    setCaretForegroundColor(theme.text);
    setCaretLineBackgroundColor(theme.tint(theme.muted, 0.08F));
    setSelectionBackgroundColor(theme.tint(theme.accent, 0.28F));
    resetSelectionForegroundColor();
    setMatchedBraceBackgroundColor(theme.tint(theme.accent, 0.25F));
    setMatchedBraceForegroundColor(theme.text);
    setUnmatchedBraceBackgroundColor(theme.tint(theme.error));
    setUnmatchedBraceForegroundColor(theme.error);
    for (const Severity severity : severities) {
        const QColor color = theme.colorOf(severity);
        markerDefine(iconOf(severity).pixmap(QSize(13, 13), 1.0), markerOf(severity));
        indicatorDefine(SquigglePixmapIndicator, indicatorOf(severity));
        setIndicatorForegroundColor(color, indicatorOf(severity));
        SendScintilla(SCI_STYLESETFORE, styleOf(severity), color);
        SendScintilla(SCI_STYLESETBACK, styleOf(severity), theme.tint(color, 0.1F));
    }
    indicatorDefine(TextColorIndicator, notRunIndicator);
    setIndicatorForegroundColor(theme.tint(theme.muted, 0.7F), notRunIndicator);
    markerDefine(Circle, notRunRing);
    setMarkerForegroundColor(theme.muted, notRunRing);
    setMarkerBackgroundColor(theme.base, notRunRing);
    markerDefine(RightArrow, stepArrow);
    markerDefine(Background, stepBackground);
    setMarkerForegroundColor(theme.base, stepArrow);
    setMarkerBackgroundColor(theme.accent, stepArrow);
    setMarkerBackgroundColor(theme.tint(theme.accent, 0.2F), stepBackground);
    fitMargin();
}

void CodeEditor::fitMargin()
{
    setMarginWidth(numberMargin, QString(std::max<qsizetype>(2, QString::number(lines()).size()) + 1, u'9'));
    m_costs->restyle();
    if (m_messageWidth != messageWidth())
        showMessages();
}

void CodeEditor::resizeEvent(QResizeEvent *event)
{
    QsciScintilla::resizeEvent(event);
    m_costs->setGeometry(0, 0, viewport()->width(), m_costs->sizeHint().height());
    if (m_messageWidth != messageWidth())
        showMessages();
}

void CodeEditor::showCosts(const LineCosts &costs, const QString &note)
{
    m_costs->showCosts(costs, note);
    setViewportMargins(0, costs.empty() ? 0 : m_costs->sizeHint().height(), 0, 0);
    fitMargin();
}

void CodeEditor::showLinesNotRun(const std::vector<int> &lines)
{
    markerDeleteAll(notRunRing);
    SendScintilla(SCI_SETINDICATORCURRENT, notRunIndicator);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
    for (const int line : lines) {
        if (line < 1 || line > this->lines())
            continue;
        markerAdd(line - 1, notRunRing);
        const long start = positionOf(line - 1, 0);
        SendScintilla(SCI_INDICATORFILLRANGE, start, SendScintilla(SCI_GETLINEENDPOSITION, line - 1) - start);
    }
}

bool CodeEditor::isDimmed(int line) const
{
    return SendScintilla(SCI_INDICATORVALUEAT, notRunIndicator, positionOf(line - 1, 0)) != 0;
}

void CodeEditor::showStep(int line)
{
    for (const int marker : {stepArrow, stepBackground}) {
        markerDeleteAll(marker);
        if (line > 0)
            markerAdd(line - 1, marker);
    }
    setCaretLineVisible(line == 0); // It would hide the step's colour.
    reveal(line);
}

void CodeEditor::reveal(int line)
{
    if (line < 1 || line > lines())
        return;
    const long top = SendScintilla(SCI_VISIBLEFROMDOCLINE, line - 1);
    const long room = SendScintilla(SCI_LINESONSCREEN);
    if (top < firstVisibleLine() || top >= firstVisibleLine() + room)
        setFirstVisibleLine(static_cast<int>(std::max(0L, top - room / 2)));
}

int CodeEditor::stepLine() const
{
    return markerFindNext(0, 1U << stepArrow) + 1;
}

void CodeEditor::changeEvent(QEvent *event)
{
    QsciScintilla::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        applyTheme();
}

bool CodeEditor::focusNextPrevChild(bool isNext)
{
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): the parent never lets the focus go
    return (std::exchange(m_followsEscape, false) || isReadOnly()) && QWidget::focusNextPrevChild(isNext);
}

void CodeEditor::keyPressEvent(QKeyEvent *event)
{
    m_followsEscape = event->key() == Qt::Key_Escape || (m_followsEscape && event->key() == Qt::Key_Shift);
    const bool isBack = event->key() == Qt::Key_Backtab || event->modifiers() == Qt::ShiftModifier;
    if ((event->key() == Qt::Key_Tab || event->key() == Qt::Key_Backtab) && !(event->modifiers() & ~Qt::ShiftModifier)
        && indentSelection(isBack ? -spacesPerIndent : spacesPerIndent))
        return;
    if (event->key() == Qt::Key_Backspace && event->modifiers() == Qt::AltModifier) { // Scintilla's own Undo.
        undo();
        return;
    }
    int line = 0;
    int index = 0;
    getCursorPosition(&line, &index);
    const QString before = text(line).left(index).trimmed();
    const bool opensBlock = (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
                            && before.endsWith(QLatin1Char(m_lexer->blockOpener()));
    const bool closesBlock = event->text() == u'}' && before.isEmpty();
    if (isReadOnly() || !SendScintilla(SCI_GETSELECTIONEMPTY) || (!opensBlock && !closesBlock)) {
        QsciScintilla::keyPressEvent(event);
        return;
    }
    beginUndoAction();
    QsciScintilla::keyPressEvent(event);
    if (opensBlock && !text(line + 1).trimmed().startsWith(u'}')) {
        setIndentation(line + 1, indentation(line) + spacesPerIndent);
        SendScintilla(SCI_GOTOPOS, SendScintilla(SCI_GETLINEINDENTPOSITION, line + 1));
    } else if (closesBlock) {
        recolor(); // Braces match only within one style.
        if (const long opening = SendScintilla(SCI_BRACEMATCH, SendScintilla(SCI_GETCURRENTPOS) - 1, 0L); opening >= 0)
            setIndentation(line, indentation(static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, opening))));
    }
    endUndoAction();
}

std::string CodeEditor::contents() const
{
    return {static_cast<const char *>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

void CodeEditor::setBytes(std::string_view source)
{
    const bool wasReadOnly = isReadOnly();
    setReadOnly(false);
    SendScintilla(SCI_SETTEXT, std::string(source).c_str());
    setReadOnly(wasReadOnly);
}

void CodeEditor::load(std::string_view source)
{
    showDiagnostics({});
    setEolMode(kernelpad::contains(source, "\r\n") ? EolWindows : kernelpad::contains(source, "\r") ? EolMac : EolUnix);
    setBytes(source);
    setScrollWidth(1);
    setCursorPosition(0, 0);
    SendScintilla(SCI_EMPTYUNDOBUFFER);
}

void CodeEditor::replaceText(std::string_view source)
{
    int line = 0;
    int index = 0;
    getCursorPosition(&line, &index);
    const int top = firstVisibleLine();
    setBytes(source);
    setCursorPosition(std::min(line, lines() - 1), 0);
    setFirstVisibleLine(top);
}

long CodeEditor::positionOf(int line, int column) const
{
    if (column < 1)
        return SendScintilla(SCI_GETLINEINDENTPOSITION, line);
    return std::min(SendScintilla(SCI_POSITIONFROMLINE, line) + column - 1,
                    SendScintilla(SCI_GETLINEENDPOSITION, line));
}

void CodeEditor::showDiagnostics(const std::vector<Diagnostic> &diagnostics)
{
    m_marks.clear();
    for (const Severity severity : severities) {
        markerDeleteAll(markerOf(severity));
        SendScintilla(SCI_SETINDICATORCURRENT, indicatorOf(severity));
        SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
    }
    for (const Diagnostic &diagnostic : diagnostics) {
        if (diagnostic.line < 1 || diagnostic.line > lines())
            continue;
        m_marks.emplace_back(diagnostic, markerAdd(diagnostic.line - 1, markerOf(diagnostic.severity)));
        underline(diagnostic);
    }
    showMessages();
}

void CodeEditor::underline(const Diagnostic &diagnostic)
{
    const int line = diagnostic.line - 1;
    const long lineEnd = SendScintilla(SCI_GETLINEENDPOSITION, line);
    long start = positionOf(line, diagnostic.column);
    long end = diagnostic.column < 1 ? lineEnd : std::max(SendScintilla(SCI_WORDENDPOSITION, start, 1L), start + 1);
    if (end > lineEnd) { // What is missing at the end of a line shows on its last character.
        end = lineEnd;
        start = std::max(SendScintilla(SCI_POSITIONFROMLINE, line), end - 1);
    }
    SendScintilla(SCI_SETINDICATORCURRENT, indicatorOf(diagnostic.severity));
    SendScintilla(SCI_INDICATORFILLRANGE, start, end - start);
}

int CodeEditor::messageWidth() const
{
    constexpr int leastWidth = 40;
    constexpr std::string_view sample = "work-item (12, 0) reads tile[40], past its 32 elements";
    const int room =
        width() - style()->pixelMetric(QStyle::PM_ScrollBarExtent) - marginWidth(0) - marginWidth(1) - marginWidth(2);
    const long length = std::max(1L, SendScintilla(SCI_TEXTWIDTH, styleOf(Severity::Error), sample.data()));
    return std::max(leastWidth, static_cast<int>(room * std::ssize(sample) / length * 9 / 10));
}

/// Under each line, its gravest messages.
void CodeEditor::showMessages()
{
    constexpr int maxPerLine = 3;
    std::map<int, std::pair<Severity, QStringList>> messages;
    m_messageWidth = messageWidth();
    clearAnnotations();
    for (const auto &[diagnostic, handle] : m_marks) {
        const int line = markerLine(handle);
        if (line < 0)
            continue;
        auto &[gravest, texts] = messages.try_emplace(line, diagnostic.severity, QStringList()).first->second;
        if (diagnostic.severity < gravest)
            texts.clear();
        gravest = std::min(gravest, diagnostic.severity);
        const QString text = wrapped(qString(shortened(diagnostic.message, 300)), indentation(line), m_messageWidth);
        if (diagnostic.severity == gravest && texts.size() < maxPerLine && !texts.contains(text))
            texts += text;
    }
    for (const auto &[line, message] : messages)
        annotate(line, message.second.join(u'\n'), styleOf(message.first));
}

void CodeEditor::goTo(const Diagnostic &diagnostic)
{
    const auto mark = std::ranges::find(m_marks, diagnostic, &std::pair<Diagnostic, int>::first);
    const int moved = mark == m_marks.end() ? -1 : markerLine(mark->second);
    const int line = std::clamp(moved >= 0 ? moved : diagnostic.line - 1, 0, lines() - 1);
    SendScintilla(SCI_GOTOPOS, positionOf(line, diagnostic.column));
    SendScintilla(SCI_VERTICALCENTRECARET);
    setFocus();
}

bool CodeEditor::isUnderlined(int line, int column) const
{
    return std::ranges::any_of(severities, [&](Severity severity) {
        return SendScintilla(SCI_INDICATORVALUEAT, indicatorOf(severity), positionOf(line - 1, column)) != 0;
    });
}

void CodeEditor::toggleComment()
{
    const auto lineAt = [this](long position) {
        return static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, position));
    };
    const long start = SendScintilla(SCI_GETSELECTIONSTART);
    const int last = lineAt(std::max(start, SendScintilla(SCI_GETSELECTIONEND) - 1));
    const QString mark = QString::fromLatin1(m_lexer->commentMark()) + u' ';
    std::vector<int> filled;
    qsizetype column = std::numeric_limits<int>::max();
    bool allCommented = true;
    for (int line = lineAt(start); line <= last; ++line) {
        if (const QString content = text(line); !content.trimmed().isEmpty()) {
            filled.push_back(line);
            column = std::min(column, indentLength(content));
            allCommented = allCommented && content.trimmed().startsWith(mark.trimmed());
        }
    }
    std::vector<Replacement> replacements;
    const QByteArray added = allCommented ? QByteArray() : mark.toLatin1();
    for (const int line : filled) {
        const long at = positionOf(line, allCommented ? 0 : static_cast<int>(column) + 1);
        const int removed = !allCommented ? 0 : SendScintilla(SCI_GETCHARAT, at + 2) == ' ' ? 3 : 2;
        replacements.push_back({at, at + removed, added});
    }
    applyReplacements(*this, replacements);
}

bool CodeEditor::indentSelection(int spaces)
{
    const long start = SendScintilla(SCI_GETSELECTIONSTART);
    const long end = SendScintilla(SCI_GETSELECTIONEND);
    const auto first = static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, start));
    if (isReadOnly() || SendScintilla(SCI_SELECTIONISRECTANGLE) || first == SendScintilla(SCI_LINEFROMPOSITION, end))
        return false;
    const auto last = static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, end - 1));
    const bool isUpwards = SendScintilla(SCI_GETCURRENTPOS) == start;
    std::vector<Replacement> replacements;
    for (int line = first; line <= last; ++line) {
        const long at = SendScintilla(SCI_POSITIONFROMLINE, line);
        const int before = indentation(line);
        if (at < SendScintilla(SCI_GETLINEENDPOSITION, line) && (spaces > 0 || before > 0))
            replacements.push_back({at, positionOf(line, 0), QByteArray(std::max(0, before + spaces), ' ')});
    }
    applyReplacements(*this, replacements);
    const long top = SendScintilla(SCI_POSITIONFROMLINE, first);
    const long bottom = SendScintilla(SCI_POSITIONFROMLINE, last + 1);
    SendScintilla(SCI_SETSEL, isUpwards ? bottom : top, isUpwards ? top : bottom);
    return true;
}

void CodeEditor::undo()
{
    asOneChange(*this, [this] { QsciScintilla::undo(); });
}

void CodeEditor::redo()
{
    asOneChange(*this, [this] { QsciScintilla::redo(); });
}

} // namespace kernelpad
