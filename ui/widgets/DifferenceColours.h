#pragma once

#include "ui/widgets/Theme.h"

#include <QSyntaxHighlighter>

namespace kernelpad {

/// Colours the lines of a difference in the form of `diff -u`.
class DifferenceColours : public QSyntaxHighlighter
{
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

private:
    void highlightBlock(const QString &text) override
    {
        const Tone tone = text.startsWith(u"--- ") || text.startsWith(u"@@") ? Tone::Muted
                          : text.startsWith(u'+')                            ? Tone::Good
                          : text.startsWith(u'-')                            ? Tone::Error
                                                                             : Tone::Normal;
        if (tone != Tone::Normal)
            setFormat(0, static_cast<int>(text.size()), Theme::current().colorOf(tone));
    }
};

} // namespace kernelpad
