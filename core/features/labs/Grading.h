#pragma once

#include "core/engine/Jobs.h"

namespace kernelpad {

class LaunchPreparer;

/// Reports a gradebook whenever a submission is marked, and a last one when all is done.
void examine(LaunchPreparer &preparer, const LabRequest &request, const JobContext &job);

} // namespace kernelpad
