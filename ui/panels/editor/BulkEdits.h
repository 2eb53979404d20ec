#pragma once

#include <QByteArray>

#include <functional>
#include <vector>

class QsciScintilla;

// Functions that edit many places at once, in a time that is at most linear in the length of the text.
namespace kernelpad {

struct Replacement
{
    long start = 0; ///< A byte position, as is `end`.
    long end = 0;
    QByteArray text;
};

/// Calls `edit`. In a long text, the editor's listeners are notified once for all of its changes.
void asOneChange(QsciScintilla &editor, const std::function<void()> &edit);
/// Applies the replacements as one step of Undo. They must be sorted by position, and must not overlap.
void applyReplacements(QsciScintilla &editor, const std::vector<Replacement> &replacements);

} // namespace kernelpad
