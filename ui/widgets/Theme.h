#pragma once

#include "core/base/Outcome.h"

#include <QColor>
#include <QFont>

namespace kernelpad {

enum class Tone { Normal, Muted, Good, Warning, Error };

/// The one palette behind widgets, editor and charts. A widget that copies colours from it does so again on
/// QEvent::PaletteChange.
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

    /// A background that leans to `color` and leaves text readable.
    QColor tint(const QColor &color, float strength = 0.14F) const;
    QColor colorOf(Severity severity) const;
    QColor colorOf(Tone tone) const;
};

} // namespace kernelpad
