#pragma once

#include <QByteArray>

#include <functional>
#include <vector>

class QsciScintilla;

// Edits of many places at once, in a time that grows no faster than the text.
namespace kernelpad {

struct Replacement
{
    long start = 0; ///< In bytes, as is the end.
    long end = 0;
    QByteArray text;
};

/// Tells the editor's listeners once of all that `edit` does.
void asOneChange(QsciScintilla &editor, const std::function<void()> &edit);
/// As one step of Undo. They must be in the order of the text, and must not overlap.
void applyReplacements(QsciScintilla &editor, const std::vector<Replacement> &replacements);

} // namespace kernelpad
