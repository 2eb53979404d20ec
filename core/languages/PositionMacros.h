#pragma once

#include "core/languages/Expansion.h"

namespace kernelpad {

/// Gives `__LINE__` and `__FILE__` the values that they have in the user's files. `presumed` says what those are for
/// each line. A `#line` cannot do it, since only some drivers would then number their messages by it.
void resolvePositionMacros(Expansion &expansion, const LineMap &presumed);

} // namespace kernelpad
