#pragma once

#include "core/model/CodeFacts.h"

#include <QRect>
#include <QString>

class QWidget;

// Reading and changing the text around a position in an editor of OpenCL C. Positions are in bytes.
namespace kernelpad {

class CodeEditor;

struct CodeWord
{
    long start = 0;
    long end = 0;
    QString text;
};

/// A call whose closing bracket is still to come.
struct OpenCall
{
    CodeWord function;
    int argument = 0; ///< The index of the argument at the position, from 0.
};

long caretIn(const CodeEditor &editor);
QString textBetween(const CodeEditor &editor, long start, long end);
/// The word that touches the position. It may be empty.
CodeWord wordAt(const CodeEditor &editor, long position);
/// Whether the character there is outside comments, literals and directives.
bool isCodeAt(const CodeEditor &editor, long position);
/// The calls that enclose the position, the innermost first.
std::vector<OpenCall> callsAround(const CodeEditor &editor, long position);
CodePlace placeAt(const CodeEditor &editor, long position, const std::string &file);
/// The rectangle of a range of text, one line high, in viewport coordinates.
QRect rectOf(const CodeEditor &editor, long start, long end);
/// Shows `panel` over the window, just above or below the position's line. `wantsAbove` chooses the side, unless the
/// panel does not fit there.
void showBeside(QWidget &panel, const CodeEditor &editor, long position, bool wantsAbove);

void replaceBetween(CodeEditor &editor, long start, long end, const QString &text);
/// Applies the edits as one step of Undo. They must be sorted by position.
void applyEdits(CodeEditor &editor, const std::vector<CodeEdit> &edits);
/// Replaces the range with a snippet, whose lines get the indentation of the line that it starts in.
void insertSnippet(CodeEditor &editor, long start, long end, QString text);

} // namespace kernelpad
