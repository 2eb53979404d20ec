#pragma once

#include "core/engine/FeatureJob.h"

namespace kernelpad {

struct BuildRequest
{
    LaunchRequest launch;
    bool wantsMacros = false; ///< Also ask the device for the macros that the source tests.
};

/// A launch on the chosen device, and how it went.
struct LaunchedRun
{
    LaunchRequest request;
    BuildResultPtr build;
    std::string buildIdentity; ///< Equal for equal builds on the same device.
    PlanPtr plan;
    Status status = Status::Ok;
    // These two are set only if the launch came to its end.
    std::uint64_t scriptSteps = 0;
    double seconds = 0; ///< The launch's time by the device's clock.
};

/// Lets a feature take part in a run. The calls come on the job's thread.
class RunObserver
{
public:
    using Scope = JobScope<LaunchRequest>;

    virtual ~RunObserver() = default;

    virtual void beforeBuild(const Scope &scope) = 0;
    /// Called in Live mode, after the first result. It may use and replace the device's worker.
    virtual void beforeRepeats(const Scope &scope, const LaunchedRun &run) = 0;
    /// Called when the last launch has ended with a result, a crash or a timeout.
    virtual void afterRun(LaunchedRun run) = 0;
};

/// Live runs again and again, until it is stopped or superseded.
enum class Repetition { Once, Live };

struct RunRequest
{
    LaunchRequest launch;
    Repetition repetition = Repetition::Once;
    std::shared_ptr<RunObserver> observer; ///< It may be null.
};

} // namespace kernelpad
