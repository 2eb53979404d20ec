#pragma once

#include "core/base/Outcome.h"

#include <QIcon>

namespace kernelpad {

/// The icon of that name in `resources/icons/`. It is drawn when it is shown, so it is sharp at any scale and follows
/// the theme.
QIcon iconNamed(const char *name);
QIcon iconOf(Severity severity);

} // namespace kernelpad
