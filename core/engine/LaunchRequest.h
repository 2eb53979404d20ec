#pragma once

#include "core/engine/python/PythonPolicy.h"
#include "core/languages/Expansion.h"
#include "core/model/DeviceInfo.h"
#include "core/project/Plan.h"

namespace kernelpad {

/// The time limits of a job, in seconds.
struct TimeLimits
{
    double build = 60; ///< This limit also applies to working out the inputs.
    double run = 30;
};

/// What it takes to build a project and to plan its launch. A job has its own copy, so the user can go on editing.
/// A feature's request extends it with that feature's options.
struct LaunchRequest
{
    Project project;
    DeviceInfo device;
    TimeLimits limits;
    Feedback feedback;       ///< The last result's outputs that become inputs.
    std::uint64_t steps = 1; ///< The number of launches in one run. Each is fed the outputs of the one before.
    std::uint64_t stepLimit = Script::noLimit; ///< A script stops after this many steps.
    std::optional<ProgramSource> program;      ///< If set, this is built in place of the project's source.
    NamedList<std::string> counts;             ///< More expressions for the plan to work out.
    PythonPolicy python;
};

} // namespace kernelpad
