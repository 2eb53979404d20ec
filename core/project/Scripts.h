#pragma once

#include "core/project/Plan.h"

namespace kernelpad {

/// The value that a script's buffer starts with.
constexpr auto newScriptBuffer = "float[1024] 0";

class Resolver;

/// A stand-in kernel with the script's name. It takes the setup's buffers, so that they are filled, shown and judged as
/// any kernel's are. Each buffer's value gives its own type, and a buffer with a format is an image.
KernelInfo standInFor(const Setup &setup, const Signatures &program);
std::vector<Script::Kernel> kernelsForScript(const Signatures &program);
/// Throws if a parameter has no value.
Script scriptOf(const Project &project, const Signatures &program, Resolver &resolver);
/// "jacobi, on line 4" or "a fill of flag, on line 2"
std::string describeStep(const ScriptStep &step, const Plan &plan);

/// What must stand in front of a script's buffer to give it this argument's type: "float" or "struct Body".
std::string typeSpellingOf(const PlannedArgument &argument);

struct ScriptedSetup
{
    Setup setup;
    std::vector<std::string> notes; ///< Notes on what the conversion could not keep.
};

/// Converts a single launch into a script that does the same. `plan` must be the plan of `setup`, and have no problem.
ScriptedSetup turnedIntoScript(const Setup &setup, const Plan &plan, const std::string &fileName);

} // namespace kernelpad
