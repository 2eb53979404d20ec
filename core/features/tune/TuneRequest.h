#pragma once

#include "core/engine/FeatureJob.h"
#include "core/features/tune/Tuning.h"

namespace kernelpad {

/// Tries the configurations of the project's sweep, and ranks those that are right.
struct TuneRequest : LaunchRequest
{
    using Result = TuningPtr;
    static constexpr auto name = "tune";

    std::vector<DeviceInfo> peers; ///< Devices of the same kind on other machines, which share the work.
    bool isFresh = false;          ///< Do not resume a stopped sweep.
};

/// Runs the search on recorded results, in place of a device. Of the project, it takes only the budget and the seed.
struct RecordedSweepRequest : LaunchRequest
{
    using Result = TuningPtr;
    static constexpr auto name = "recorded-sweep";

    std::filesystem::path file;
};

using TuneScope = JobScope<TuneRequest>;

void execute(const TuneScope &context);
void execute(const JobScope<RecordedSweepRequest> &context);

} // namespace kernelpad
