#include "ui/editor/OpenClLexer.h"

#include "ui/common/Strings.h"
#include "ui/common/Theme.h"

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

QByteArray wordsIn(const QString &section)
{
    static const QString list = resourceText(QStringLiteral(":/opencl-words.txt"));
    const QString text = list.section(u'[' + section + u']', 1).section(u'[', 0, 0).simplified();
    QStringList words;
    for (const QString &word : text.split(u' '))
        words += expanded(word);
    return words.join(u' ').toLatin1();
}

} // namespace

OpenClLexer::OpenClLexer(QObject *parent)
    : QsciLexerCPP(parent)
    , m_keywords(wordsIn(QStringLiteral("keywords")))
    , m_types(wordsIn(QStringLiteral("types")))
    , m_builtIns(wordsIn(QStringLiteral("built-ins")))
{}

const char *OpenClLexer::keywords(int set) const
{
    return set == 1   ? m_keywords.constData()
           : set == 2 ? m_types.constData()
           : set == 4 ? m_builtIns.constData()
                      : nullptr;
}

void OpenClLexer::refreshProperties()
{
    QsciLexerCPP::refreshProperties();
    // The lexer knows neither the project's defines nor the device's, so it would grey out live code.
    emit propertyChanged("lexer.cpp.track.preprocessor", "0");
}

void OpenClLexer::colourWords()
{
    const Theme &theme = Theme::current();
    for (const int style : {Comment, CommentLine, CommentDoc, CommentLineDoc, CommentDocKeyword, CommentDocKeywordError,
                            PreProcessorComment, PreProcessorCommentLineDoc}) {
        setColor(theme.muted, style);
    }
    for (const int style : {Number, DoubleQuotedString, SingleQuotedString, UnclosedString})
        setColor(theme.literal, style);
    setColor(theme.keyword, Keyword);
    setColor(theme.keyword, PreProcessor);
    setColor(theme.type, typeStyle);
    setColor(theme.function, builtInStyle);
}

} // namespace kernelpad
