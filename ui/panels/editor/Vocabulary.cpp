#include "ui/panels/editor/Vocabulary.h"

#include "core/languages/Language.h"
#include "ui/widgets/ShownLanguage.h"
#include "ui/widgets/Strings.h"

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

std::map<QString, BuiltIn> readBuiltIns(const QString &resource)
{
    std::map<QString, BuiltIn> builtIns;
    for (const QStringList &lines : entriesIn(resource)) {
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

/// `prefix` is the start of the three files' names, such as ":/opencl-".
Vocabulary readVocabulary(const QString &prefix)
{
    const QString list = resourceText(prefix + "words.txt");
    const auto wordsIn = [&](const QString &section) {
        return allExpanded(list.section(u'[' + section + u']', 1).section(u'[', 0, 0));
    };
    QStringList functions = wordsIn("built-ins");
    std::ranges::stable_sort(functions, {}, &QString::size); // The shorter of two is mostly the commoner.
    functions = wordsIn("common") + functions;
    functions.removeDuplicates();
    Vocabulary words{wordsIn("keywords").join(u' ').toLatin1(), wordsIn("types").join(u' ').toLatin1(),
                     functions.join(u' ').toLatin1(), wordsIn("keywords") + wordsIn("types") + functions,
                     readBuiltIns(prefix + "built-ins.txt")};
    for (const QStringList &lines : entriesIn(prefix + "snippets.txt"))
        words.snippets.push_back({lines[0].section(u' ', 0, 0), lines[0].section(u' ', 1), lines.mid(1).join(u'\n')});
    return words;
}

} // namespace

const Vocabulary &vocabulary()
{
    static std::map<const Language *, Vocabulary> known;
    const Language &language = shownLanguage();
    const auto [entry, isNew] = known.try_emplace(&language);
    if (isNew)
        entry->second = readVocabulary(qString(format(":/{}-", lowercase(leadingName(language.name())))));
    return entry->second;
}

const BuiltIn *builtInNamed(const QString &name)
{
    const auto found = vocabulary().builtIns.find(name);
    return found == vocabulary().builtIns.end() ? nullptr : &found->second;
}

} // namespace kernelpad
