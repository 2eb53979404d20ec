#pragma once

#include "core/engine/Results.h"

namespace kernelpad {

/// In seconds.
struct TimeLimits
{
    double build = 60; ///< Also for working out the inputs.
    double run = 30;
};

/// A job has its own copy of all that it reads, so the user can go on editing.
struct JobRequest
{
    Project project;
    DeviceInfo device;
    TimeLimits limits;
};

/// Live runs again and again, until it is stopped or superseded.
enum class Repetition { Once, Live };

enum class Stage { Building, Filling, Running };

using JobEvent =
    std::variant<Stage, std::vector<PlatformInfo>, BuildResultPtr, PlanPtr, RunResultPtr, SampleBatch, PrintedText>;

/// What a running job gets from the engine.
struct JobContext
{
    std::stop_token stop;
    std::function<void(JobEvent)> report;
};

} // namespace kernelpad
