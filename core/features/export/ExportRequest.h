#pragma once

#include "core/engine/FeatureJob.h"
#include "core/features/export/Export.h"

namespace kernelpad {

/// Writes a host program, and reports notes on it. A script is run first, to record its commands.
struct ExportRequest : LaunchRequest
{
    using Result = void;
    static constexpr auto name = "export";

    ExportOptions exporting;
};

void execute(const JobScope<ExportRequest> &context);

} // namespace kernelpad
