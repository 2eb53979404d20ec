#include "ui/panels/editor/PythonLexer.h"

#include "ui/widgets/Theme.h"

namespace kernelpad {

void PythonLexer::colourWords()
{
    const Theme &theme = Theme::current();
    for (const int style : {Comment, CommentBlock})
        setColor(theme.muted, style);
    for (const int style : {Number, DoubleQuotedString, SingleQuotedString, TripleSingleQuotedString,
                            TripleDoubleQuotedString, UnclosedString, DoubleQuotedFString, SingleQuotedFString,
                            TripleSingleQuotedFString, TripleDoubleQuotedFString})
        setColor(theme.literal, style);
    setColor(theme.keyword, Keyword);
    setColor(theme.function, FunctionMethodName);
    setColor(theme.function, Decorator);
    setColor(theme.type, ClassName);
}

} // namespace kernelpad
