#pragma once

#include "core/helpers/analyzer/inference/TrialRun.h"

namespace kernelpad::inference {

/// A drafted launch, with the result of its trial run.
struct Attempt
{
    Choices choices;
    LaunchDraft draft;
    TrialResult trial;
};

/// Makes the free sizes small enough for a quick Check. Then, while a trial run shows a symptom or skips an access, it
/// tries other values for the inputs behind that problem. Effort is counted in steps, so the result is the same on
/// every machine.
Attempt searchFrom(const Task &task, const Choices &choices);

} // namespace kernelpad::inference
