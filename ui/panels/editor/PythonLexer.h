#pragma once

#include "ui/panels/editor/Lexer.h"

#include <Qsci/qscilexerpython.h>

namespace kernelpad {

class PythonLexer : public QsciLexerPython, public Lexer
{
public:
    using QsciLexerPython::QsciLexerPython;

    QsciLexer &styles() override { return *this; }
    const char *commentMark() const override { return "#"; }
    char blockOpener() const override { return ':'; }

private:
    void colourWords() override;
};

} // namespace kernelpad
