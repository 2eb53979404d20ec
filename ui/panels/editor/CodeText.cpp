#include "ui/panels/editor/CodeText.h"

#include "ui/panels/editor/BulkEdits.h"
#include "ui/panels/editor/CodeEditor.h"
#include "ui/panels/editor/KernelLexer.h"
#include "ui/widgets/Strings.h"

namespace kernelpad {
namespace {

long lineAt(const CodeEditor &editor, long position)
{
    return editor.SendScintilla(CodeEditor::SCI_LINEFROMPOSITION, position);
}

long startOfLine(const CodeEditor &editor, long line)
{
    return editor.SendScintilla(CodeEditor::SCI_POSITIONFROMLINE, line);
}

long styleAt(const CodeEditor &editor, long position)
{
    // Scintilla styles text only as it paints.
    if (const long styled = editor.SendScintilla(CodeEditor::SCI_GETENDSTYLED); styled <= position)
        editor.SendScintilla(CodeEditor::SCI_COLOURISE, startOfLine(editor, lineAt(editor, styled)),
                             editor.SendScintilla(CodeEditor::SCI_GETLINEENDPOSITION, lineAt(editor, position)));
    return editor.SendScintilla(CodeEditor::SCI_GETSTYLEAT, position);
}

QByteArray withLineEndsOf(const CodeEditor &editor, const QString &text)
{
    const QsciScintilla::EolMode mode = editor.eolMode();
    return text.toUtf8().replace('\n', mode == QsciScintilla::EolWindows ? "\r\n"
                                       : mode == QsciScintilla::EolMac   ? "\r"
                                                                         : "\n");
}

} // namespace

long caretIn(const CodeEditor &editor)
{
    return editor.SendScintilla(CodeEditor::SCI_GETCURRENTPOS);
}

QString textBetween(const CodeEditor &editor, long start, long end)
{
    QByteArray bytes;
    for (long at = std::max(0L, start); at < std::min<long>(end, editor.length()); ++at)
        bytes += static_cast<char>(editor.SendScintilla(CodeEditor::SCI_GETCHARAT, at));
    return QString::fromUtf8(bytes);
}

CodeWord wordAt(const CodeEditor &editor, long position)
{
    const auto isInName = [&](long at) {
        return isNamePart(static_cast<char>(editor.SendScintilla(CodeEditor::SCI_GETCHARAT, at)));
    };
    CodeWord word{position, position};
    while (word.start > 0 && isInName(word.start - 1))
        --word.start;
    while (isInName(word.end))
        ++word.end;
    word.text = textBetween(editor, word.start, word.end);
    return word;
}

bool isCodeAt(const CodeEditor &editor, long position)
{
    constexpr std::array<long, 6> styles{KernelLexer::Default,  KernelLexer::Identifier, KernelLexer::Keyword,
                                         KernelLexer::Operator, KernelLexer::typeStyle,  KernelLexer::builtInStyle};
    return position >= 0 && std::ranges::count(styles, styleAt(editor, position)) > 0;
}

std::vector<OpenCall> callsAround(const CodeEditor &editor, long position)
{
    constexpr long reach = 4000;
    std::vector<OpenCall> calls;
    int depth = 0;
    int commas = 0;
    for (long at = position - 1; at >= std::max(0L, position - reach); --at) {
        if (styleAt(editor, at) != KernelLexer::Operator)
            continue;
        const long mark = editor.SendScintilla(CodeEditor::SCI_GETCHARAT, at);
        if (mark == ';' || mark == '{' || mark == '}')
            break;
        commas += mark == ',' && depth == 0;
        depth += (mark == ')') - (mark == '(');
        if (depth < 0) {
            depth = 0;
            const long nameEnd = at - (textBetween(editor, at - 1, at) == u' ');
            calls.push_back({wordAt(editor, nameEnd), std::exchange(commas, 0)});
        }
    }
    return calls;
}

CodePlace placeAt(const CodeEditor &editor, long position, const std::string &file)
{
    const long line = lineAt(editor, position);
    return {file, static_cast<int>(line + 1), static_cast<int>(position - startOfLine(editor, line) + 1)};
}

QRect rectOf(const CodeEditor &editor, long start, long end)
{
    const auto ask = [&](unsigned message, long position) {
        return static_cast<int>(editor.SendScintilla(message, 0UL, position));
    };
    const int left = ask(CodeEditor::SCI_POINTXFROMPOSITION, start);
    return {left, ask(CodeEditor::SCI_POINTYFROMPOSITION, start),
            ask(CodeEditor::SCI_POINTXFROMPOSITION, end) - left + 1, editor.textHeight(0)};
}

void showBeside(QWidget &panel, const CodeEditor &editor, long position, bool wantsAbove)
{
    const QWidget *window = panel.parentWidget();
    QRect line = rectOf(editor, position, position);
    line.moveTopLeft(editor.viewport()->mapTo(window, line.topLeft()));
    const int above = line.top() - panel.height() - 1;
    const int below = line.bottom() + 2;
    const bool isAbove = wantsAbove ? above >= 0 : below + panel.height() > window->height();
    panel.move(std::max(0, std::min(line.left() - 5, window->width() - panel.width())), isAbove ? above : below);
    panel.raise();
    panel.show();
}

void replaceBetween(CodeEditor &editor, long start, long end, const QString &text)
{
    const QByteArray bytes = withLineEndsOf(editor, text);
    editor.SendScintilla(CodeEditor::SCI_SETTARGETRANGE, start, end);
    editor.SendScintilla(CodeEditor::SCI_REPLACETARGET, static_cast<uintptr_t>(bytes.size()), bytes.constData());
}

void applyEdits(CodeEditor &editor, const std::vector<CodeEdit> &edits)
{
    std::vector<Replacement> replacements;
    for (const CodeEdit &edit : edits) {
        const long start = startOfLine(editor, edit.place.line - 1) + edit.place.column - 1;
        replacements.push_back({start, start + edit.length, withLineEndsOf(editor, qString(edit.text))});
    }
    applyReplacements(editor, replacements);
}

void insertSnippet(CodeEditor &editor, long start, long end, QString text)
{
    const long line = lineAt(editor, start);
    const long indented = std::min(start, editor.SendScintilla(CodeEditor::SCI_GETLINEINDENTPOSITION, line));
    text.replace(u'\n', u'\n' + textBetween(editor, startOfLine(editor, line), indented));
    const QString before = text.section(QStringLiteral("${"), 0, 0);
    const QString rest = text.mid(before.size() + 2);
    const QString selected = rest.section(u'}', 0, 0);
    replaceBetween(editor, start, end, before + selected + rest.mid(selected.size() + 1));
    const long anchor = start + withLineEndsOf(editor, before).size();
    editor.SendScintilla(CodeEditor::SCI_SETSEL, anchor, static_cast<long>(anchor + selected.size()));
}

} // namespace kernelpad
