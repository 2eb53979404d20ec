#include "ui/panels/editor/Vocabulary.h"

#include "ui/widgets/Strings.h"

#include <map>

namespace kernelpad {
namespace {

/// Expands each "{a,b}" as a shell does.
QStringList expanded(const QString &word)
{
    const qsizetype open = word.indexOf(u'{');
    const qsizetype close = word.indexOf(u'}');
    if (open < 0)
        return {word};
    QStringList words;
    for (const QString &choice : word.mid(open + 1, close - open - 1).split(u','))
        words += expanded(word.left(open) + choice + word.mid(close + 1));
    return words;
}

QStringList allExpanded(const QString &text)
{
    QStringList words;
    for (const QString &word : text.simplified().split(u' '))
        words += expanded(word);
    return words;
}

/// Each starts at a line with "= ", and comes as its lines.
std::vector<QStringList> entriesIn(const QString &resource)
{
    const QStringList texts = resourceText(resource).split(QStringLiteral("\n= ")).mid(1);
    std::vector<QStringList> entries(texts.size());
    std::ranges::transform(texts, entries.begin(), [](const QString &text) { return text.trimmed().split(u'\n'); });
    return entries;
}

std::map<QString, BuiltIn> readBuiltIns()
{
    std::map<QString, BuiltIn> builtIns;
    for (const QStringList &lines : entriesIn(QStringLiteral(":/opencl-built-ins.txt"))) {
        BuiltIn family;
        for (const QString &line : lines.mid(1)) {
            if (line.contains(u"$("))
                family.signatures += line;
            else
                family.explanation += (family.explanation.isEmpty() ? "" : " ") + line;
        }
        for (const QString &name : allExpanded(lines[0]))
            (builtIns[name] = family).signatures.replaceInStrings(QStringLiteral("$"), name);
    }
    return builtIns;
}

} // namespace

QStringList wordsIn(const QString &section)
{
    static const QString list = resourceText(QStringLiteral(":/opencl-words.txt"));
    return allExpanded(list.section(u'[' + section + u']', 1).section(u'[', 0, 0));
}

const BuiltIn *builtInNamed(const QString &name)
{
    static const std::map<QString, BuiltIn> builtIns = readBuiltIns();
    const auto found = builtIns.find(name);
    return found == builtIns.end() ? nullptr : &found->second;
}

const std::vector<Snippet> &snippets()
{
    static const std::vector<Snippet> all = [] {
        const std::vector<QStringList> entries = entriesIn(QStringLiteral(":/snippets.txt"));
        std::vector<Snippet> result(entries.size());
        std::ranges::transform(entries, result.begin(), [](const QStringList &lines) {
            return Snippet{lines[0].section(u' ', 0, 0), lines[0].section(u' ', 1), lines.mid(1).join(u'\n')};
        });
        return result;
    }();
    return all;
}

} // namespace kernelpad
