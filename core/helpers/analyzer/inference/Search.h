#pragma once

#include "core/helpers/analyzer/inference/TrialRun.h"

namespace kernelpad::inference {

/// A launch with the trial run that speaks for it.
struct Attempt
{
    Choices choices;
    LaunchDraft draft;
    TrialResult trial;
};

/// Makes the free sizes small enough for a quick Check. Then, while a trial run shows a symptom or leaves an access
/// out, tries other values for what that depends on. Its effort is counted in steps, so it ends alike on every machine.
Attempt searchFrom(const Task &task, const Choices &choices);

} // namespace kernelpad::inference
