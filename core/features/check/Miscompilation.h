#pragma once

#include "core/engine/RunRequest.h"
#include "core/features/check/CheckRequest.h"

namespace kernelpad {

/// If the source has a line that the run's driver is known to compile wrongly at times, this runs the launch on the
/// simulator too, and adds a finding if the outputs differ. `inspection` is the run's own check.
InspectionPtr withMiscompilation(const CheckScope &context, const LaunchedRun &run, InspectionPtr inspection);

} // namespace kernelpad
