#pragma once

#include "core/base/Outcome.h"

#include <QColor>
#include <QFont>

namespace kernelpad {

enum class Tone { Normal, Muted, Good, Warning, Error };

/// The palette that the widgets, the editor and the charts share. A widget that copies colours from it copies them
/// again on QEvent::PaletteChange.
struct Theme
{
    enum class Mode { System, Light, Dark };

    QColor window;
    QColor base;
    QColor text;
    QColor muted;
    QColor line;
    QColor accent;
    QColor good;
    QColor warning;
    QColor error;
    QColor keyword;
    QColor type;
    QColor function;
    QColor literal;

    static const Theme &current();
    static void apply(Mode mode);
    static QFont monospace();

    /// The base colour with a little of `color` mixed in, for a background on which text stays readable.
    QColor tint(const QColor &color, float strength = 0.14F) const;
    QColor colorOf(Severity severity) const;
    QColor colorOf(Tone tone) const;
};

} // namespace kernelpad
