#pragma once

#include "core/base/Outcome.h"
#include "core/languages/LineMap.h"

namespace kernelpad {

/// The messages of any driver's build log, placed in the user's files and in the order of the source. A message about
/// one of the driver's own headers has no position.
std::vector<Diagnostic> parseBuildLog(std::string_view log, const LineMap &lines);

} // namespace kernelpad
