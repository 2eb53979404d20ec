#pragma once

#include "ui/panels/editor/Lexer.h"

#include <Qsci/qscilexercpp.h>

namespace kernelpad {

class OpenClLexer : public QsciLexerCPP, public Lexer
{
public:
    /// Qualifiers have the style Keyword.
    static constexpr int typeStyle = KeywordSet2;
    static constexpr int builtInStyle = GlobalClass;

    explicit OpenClLexer(QObject *parent);

    const char *language() const override { return "OpenCL C"; }
    const char *keywords(int set) const override;
    void refreshProperties() override;
    QsciLexer &styles() override { return *this; }
    const char *commentMark() const override { return "//"; }

private:
    void colourWords() override;

    QByteArray m_keywords;
    QByteArray m_types;
    QByteArray m_builtIns;
};

} // namespace kernelpad
