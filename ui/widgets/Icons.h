#pragma once

#include "core/base/Outcome.h"

#include <QIcon>

namespace kernelpad {

enum class Glyph { Application, Build, Run, Live, Stop, Profile, Check, Tune, Close, Good, Error, Warning, Note };

/// Drawn when it is shown, so it is sharp at any scale and follows the theme.
QIcon iconOf(Glyph glyph);
QIcon iconOf(Severity severity);

} // namespace kernelpad
