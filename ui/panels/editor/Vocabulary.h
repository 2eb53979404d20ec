#pragma once

#include <QStringList>

#include <map>
#include <vector>

// What the editor knows of a language without a compiler, from the files in resources/.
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

struct Vocabulary
{
    /// These three are words with spaces between them.
    QByteArray keywords;
    QByteArray types;
    QByteArray functions;
    QStringList offered; ///< All words, in the order in which completion lists them.
    std::map<QString, BuiltIn> builtIns;
    std::vector<Snippet> snippets;
};

/// The vocabulary of the language that the window shows. It lives as long as the program.
const Vocabulary &vocabulary();
/// The description of a built-in name, or null if there is none.
const BuiltIn *builtInNamed(const QString &name);

} // namespace kernelpad
