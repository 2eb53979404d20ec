#pragma once

#include <QStringList>

#include <vector>

// What the editor knows of OpenCL C without a compiler, from the files in resources/.
namespace kernelpad {

struct BuiltIn
{
    QStringList signatures; ///< Empty unless the built-in is a function.
    QString explanation;
};

struct Snippet
{
    QString word; ///< The word under which completion lists the snippet.
    QString title;
    QString text; ///< The text to insert. The part inside `${}` is selected afterwards.
};

/// The words in one section of opencl-words.txt: "keywords", "types" or "built-ins".
QStringList wordsIn(const QString &section);
/// The description of a built-in name, or null if there is none.
const BuiltIn *builtInNamed(const QString &name);
const std::vector<Snippet> &snippets();

} // namespace kernelpad
