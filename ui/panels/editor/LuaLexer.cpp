#include "ui/panels/editor/LuaLexer.h"

#include "ui/widgets/Theme.h"

namespace kernelpad {

const char *LuaLexer::keywords(int set) const
{
    switch (set) {
    case 1:
        return "and break do else elseif end false for function goto if in local nil not or repeat return then true "
               "until while";
    case 2: return "assert error ipairs next pairs print select tonumber tostring type ceil_div round_up scratch";
    case 3: return "buffers kernels params math string table";
    default: return nullptr;
    }
}

void LuaLexer::colourWords()
{
    const Theme &theme = Theme::current();
    for (const int style : {Comment, LineComment})
        setColor(theme.muted, style);
    for (const int style : {Number, String, Character, LiteralString, UnclosedString})
        setColor(theme.literal, style);
    setColor(theme.keyword, Keyword);
    setColor(theme.function, BasicFunctions);
    setColor(theme.type, StringTableMathsFunctions);
}

} // namespace kernelpad
