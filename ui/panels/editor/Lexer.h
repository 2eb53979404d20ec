#pragma once

class QsciLexer;

namespace kernelpad {

/// What the editor needs of a language beyond QScintilla's lexer.
class Lexer
{
public:
    virtual ~Lexer() = default;

    virtual QsciLexer &styles() = 0;
    virtual const char *commentMark() const = 0;
    /// The character at the end of a line after which the next line is indented.
    virtual char blockOpener() const { return '{'; }
    void applyTheme();

private:
    virtual void colourWords() = 0;
};

} // namespace kernelpad
