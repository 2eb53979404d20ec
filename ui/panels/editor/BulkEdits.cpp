#include "ui/panels/editor/BulkEdits.h"

#include <Qsci/qsciscintilla.h>

#include <ranges>

namespace kernelpad {
namespace {

using Sci = QsciScintilla;

/// In a shorter text, telling of each edit costs little, and a screen reader hears what has changed.
constexpr int shortText = 8 * 1024;
/// More are made as one, although the marks on the lines between them are then lost until the next review.
constexpr std::size_t mostSingly = 2000;

QByteArray bytesOf(const Sci &editor)
{
    return {static_cast<const char *>(editor.SendScintillaPtrResult(Sci::SCI_GETCHARACTERPOINTER)), editor.length()};
}

void replace(Sci &editor, const Replacement &replacement)
{
    // Replacing a target, unlike inserting, leaves the selection alone.
    editor.SendScintilla(Sci::SCI_SETTARGETRANGE, replacement.start, replacement.end);
    editor.SendScintilla(Sci::SCI_REPLACETARGET, static_cast<uintptr_t>(replacement.text.size()),
                         replacement.text.constData());
}

long movedBy(const std::vector<Replacement> &replacements, long position)
{
    long moved = position;
    for (const Replacement &replacement : replacements) {
        if (replacement.start < position)
            moved += replacement.text.size() - (std::min(replacement.end, position) - replacement.start);
    }
    return moved;
}

void replaceAsOne(Sci &editor, const std::vector<Replacement> &replacements)
{
    const QByteArray before = bytesOf(editor);
    Replacement whole{replacements.front().start, replacements.front().start};
    for (const Replacement &replacement : replacements) {
        whole.text.append(before.constData() + whole.end, replacement.start - whole.end).append(replacement.text);
        whole.end = replacement.end;
    }
    const long anchor = movedBy(replacements, editor.SendScintilla(Sci::SCI_GETANCHOR));
    const long caret = movedBy(replacements, editor.SendScintilla(Sci::SCI_GETCURRENTPOS));
    const int top = editor.firstVisibleLine();
    replace(editor, whole);
    editor.SendScintilla(Sci::SCI_SETSEL, anchor, caret);
    editor.setFirstVisibleLine(top);
}

} // namespace

void asOneChange(QsciScintilla &editor, const std::function<void()> &edit)
{
    if (editor.length() <= shortText) {
        edit();
        return;
    }
    // For each edit that it tells of, QScintilla counts the characters before it, and the document copies the text.
    const QByteArray before = bytesOf(editor);
    const int lines = editor.lines();
    const long events = editor.SendScintilla(Sci::SCI_GETMODEVENTMASK);
    editor.SendScintilla(Sci::SCI_SETMODEVENTMASK, 0L);
    edit();
    editor.SendScintilla(Sci::SCI_SETMODEVENTMASK, events);
    if (bytesOf(editor) != before)
        emit editor.textChanged();
    if (editor.lines() != lines)
        emit editor.linesChanged();
}

void applyReplacements(QsciScintilla &editor, const std::vector<Replacement> &replacements)
{
    asOneChange(editor, [&] {
        editor.beginUndoAction();
        if (replacements.size() > mostSingly && !editor.isReadOnly()) {
            replaceAsOne(editor, replacements);
        } else {
            for (const Replacement &replacement : replacements | std::views::reverse)
                replace(editor, replacement);
        }
        editor.endUndoAction();
    });
}

} // namespace kernelpad
