#pragma once

#include "core/base/Outcome.h"
#include "core/runtimes/ScriptQueue.h"

namespace kernelpad::script {

/// Runs the launch's script, whose commands go to `queue`, and does not wait for them. Throws with the script's line if
/// it fails.
ScriptLog interpret(const Launch &launch, ScriptQueue &queue);

/// The syntax error of a script, if it has one.
std::vector<Diagnostic> parse(const std::string &path, const std::string &text);

} // namespace kernelpad::script
