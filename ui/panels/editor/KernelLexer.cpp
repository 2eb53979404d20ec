#include "ui/panels/editor/KernelLexer.h"

#include "ui/panels/editor/Vocabulary.h"
#include "ui/widgets/Theme.h"

namespace kernelpad {

KernelLexer::KernelLexer(QObject *parent)
    : QsciLexerCPP(parent)
{}

const char *KernelLexer::keywords(int set) const
{
    const Vocabulary &words = vocabulary();
    return set == 1   ? words.keywords.constData()
           : set == 2 ? words.types.constData()
           : set == 4 ? words.functions.constData()
                      : nullptr;
}

void KernelLexer::refreshProperties()
{
    QsciLexerCPP::refreshProperties();
    // The lexer knows neither the project's defines nor the device's, so it would grey out live code.
    emit propertyChanged("lexer.cpp.track.preprocessor", "0");
}

void KernelLexer::colourWords()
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
