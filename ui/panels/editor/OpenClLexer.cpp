#include "ui/panels/editor/OpenClLexer.h"

#include "ui/panels/editor/Vocabulary.h"
#include "ui/widgets/Theme.h"

namespace kernelpad {

OpenClLexer::OpenClLexer(QObject *parent)
    : QsciLexerCPP(parent)
    , m_keywords(wordsIn(QStringLiteral("keywords")).join(u' ').toLatin1())
    , m_types(wordsIn(QStringLiteral("types")).join(u' ').toLatin1())
    , m_builtIns(wordsIn(QStringLiteral("built-ins")).join(u' ').toLatin1())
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
