#pragma once

#include <QStringList>

#include <vector>

// What the editor knows of OpenCL C without a compiler, from the files in resources/.
namespace kernelpad {

struct BuiltIn
{
    QStringList signatures; ///< None unless it is a function.
    QString explanation;
};

struct Snippet
{
    QString word; ///< Completion offers it under this.
    QString title;
    QString text; ///< What stands in `${}` is selected once it is inserted.
};

/// The section is "keywords", "types" or "built-ins".
QStringList wordsIn(const QString &section);
/// Null if there is nothing to say about the name.
const BuiltIn *builtInNamed(const QString &name);
const std::vector<Snippet> &snippets();

} // namespace kernelpad
