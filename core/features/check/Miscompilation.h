#pragma once

#include "core/features/check/QuickChecker.h"
#include "core/engine/Studies.h"

namespace kernelpad {

/// The line of the expanded source that the run's driver is known to compile wrongly at times, or 0.
std::uint32_t lineAtRisk(const JobRequest &request, const Signatures &program);

/// If the run has such a line, runs it on the simulator too, and adds a finding if the outputs differ. `inspection` is
/// the run's own check.
InspectionPtr withMiscompilation(const StudyContext &context, const LaunchedRun &run, InspectionPtr inspection);

} // namespace kernelpad
