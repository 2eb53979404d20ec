#pragma once

#include "ui/panels/editor/Lexer.h"

#include <Qsci/qscilexercpp.h>

namespace kernelpad {

class KernelLexer : public QsciLexerCPP, public Lexer
{
public:
    /// Qualifiers have the style Keyword.
    static constexpr int typeStyle = KeywordSet2;
    static constexpr int builtInStyle = GlobalClass;

    explicit KernelLexer(QObject *parent);

    const char *language() const override { return "Kernel"; }
    const char *keywords(int set) const override;
    void refreshProperties() override;
    QsciLexer &styles() override { return *this; }
    const char *commentMark() const override { return "//"; }

private:
    void colourWords() override;
};

} // namespace kernelpad
