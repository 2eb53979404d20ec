#pragma once

#include "core/engine/Results.h"
#include "core/ipc/Messages.h"
#include "core/languages/Language.h"

// Puts the cause and the fix in front of a driver's messages.
namespace kernelpad {

/// Makes the request that asks the analyzer to review a whole source, as this device would build it.
protocol::AskAboutCode reviewOf(protocol::Analyze program, const DeviceInfo &device);
/// Makes the request that lets the analyzer serve as a Preprocessor for `directives`.
protocol::AskAboutCode preprocessingOf(const ProgramSource &directives, std::vector<protocol::Macro> macros,
                                       const DeviceInfo &device);

/// Adds hints for the errors that a missing feature explains, in the place of any guess at a misspelling.
void addFeatureHints(CodeAnswer &review, const ProgramSource &source, const Language &language,
                     const DeviceInfo &device);

/// Rewrites the diagnostics that `review` explains, and adds the warnings that drivers do not give. A build fails if
/// the simulator has accepted a call of a function that is never defined, or if it lacks a feature for every kernel.
void explainBuild(BuildResult &result, const CodeAnswer &review, const Language &language, const DeviceInfo &device);

} // namespace kernelpad
