#include "ui/panels/editor/Lexer.h"

#include "ui/widgets/Theme.h"

#include <Qsci/qscilexer.h>

namespace kernelpad {

void Lexer::applyTheme()
{
    const Theme &theme = Theme::current();
    QFont font = Theme::monospace();
    font.setPointSizeF(font.pointSizeF() + 1);
    QsciLexer &lexer = styles();
    lexer.setDefaultFont(font);
    lexer.setDefaultPaper(theme.base);
    lexer.setDefaultColor(theme.text);
    lexer.setFont(font);
    lexer.setPaper(theme.base);
    lexer.setColor(theme.text);
    colourWords();
}

} // namespace kernelpad
