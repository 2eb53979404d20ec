#pragma once

#include "core/engine/RunRequest.h"
#include "core/features/check/RunCheck.h"

namespace kernelpad {

/// The last quick check, which is reused if the next run is the same. Only the thread that runs jobs may use it.
struct QuickCheckCache
{
    std::string key; ///< All that the check depends on.
    RunCheck check;
};

/// The check that goes with one run. The simulator builds while the device does, is paused while the device is timed,
/// and then takes the run's own plan. Live publishes a RunCheck after its first result. Any other run is checked by
/// a QuickCheckRequest that follows it.
class QuickChecker : public RunObserver
{
public:
    explicit QuickChecker(const MemoryModel &model = {},
                          std::shared_ptr<QuickCheckCache> cache = std::make_shared<QuickCheckCache>());

    /// Starts the simulator's build. It neither waits nor fails, since the check itself reports any problem later.
    void beforeBuild(const Scope &scope) override;
    void beforeRepeats(const Scope &scope, const LaunchedRun &run) override;
    void afterRun(LaunchedRun run) override { m_run = std::move(run); }

    /// Publishes the check, unless the run never came to its launch. It throws only if the job is stopped.
    void checkEndedRun(LaunchPreparer &preparer, WorkerPool &workers, const JobContext &job);

private:
    /// For a script, this uses the device's worker and may replace it. `isLive` says that Live is about to repeat the
    /// run.
    RunCheck check(const Scope &scope, const LaunchedRun &run, bool isLive);
    InspectionPtr simulate(const Scope &scope, const LaunchedRun &run, bool isLive) const;

    MemoryModel m_model;
    std::shared_ptr<QuickCheckCache> m_cache;
    std::optional<LaunchedRun> m_run;
};

/// Runs the quick check of a run that has ended. The check's findings do not make this job fail.
struct QuickCheckRequest
{
    using Result = RunCheck;
    static constexpr auto name = "quick-check";

    std::shared_ptr<QuickChecker> checker; ///< The observer of a run that has ended.
};

void execute(const JobScope<QuickCheckRequest> &context);

} // namespace kernelpad
