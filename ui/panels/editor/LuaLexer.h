#pragma once

#include "ui/panels/editor/Lexer.h"

#include <Qsci/qscilexerlua.h>

namespace kernelpad {

/// A Lua lexer that highlights the names available to a host script, and not those that its sandbox removes.
class LuaLexer : public QsciLexerLua, public Lexer
{
public:
    using QsciLexerLua::QsciLexerLua;

    const char *keywords(int set) const override;
    QsciLexer &styles() override { return *this; }
    const char *commentMark() const override { return "--"; }

private:
    void colourWords() override;
};

} // namespace kernelpad
