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
    int argument = 0; ///< From 0.
};

long caretIn(const CodeEditor &editor);
QString textBetween(const CodeEditor &editor, long start, long end);
/// The word that touches the position. It may be empty.
CodeWord wordAt(const CodeEditor &editor, long position);
/// Whether the character there is outside comments, literals and directives.
bool isCodeAt(const CodeEditor &editor, long position);
/// The innermost first.
std::vector<OpenCall> callsAround(const CodeEditor &editor, long position);
CodePlace placeAt(const CodeEditor &editor, long position, const std::string &file);
/// A line high, in the viewport.
QRect rectOf(const CodeEditor &editor, long start, long end);
/// Shows `panel` over the window, at the position's line: on the wanted side if it fits there.
void showBeside(QWidget &panel, const CodeEditor &editor, long position, bool wantsAbove);

void replaceBetween(CodeEditor &editor, long start, long end, const QString &text);
/// As one step of Undo. They must be in the order of the text.
void applyEdits(CodeEditor &editor, const std::vector<CodeEdit> &edits);
/// Indented as the line that it starts in.
void insertSnippet(CodeEditor &editor, long start, long end, QString text);

} // namespace kernelpad
