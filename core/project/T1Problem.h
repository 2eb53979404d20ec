#pragma once

#include "core/project/Project.h"

namespace kernelpad {

bool isT1Path(const std::filesystem::path &path);

/// Opens a tuning problem in the T1 format of Kernel Tuner and KTT, as a project that has no project file yet.
Project openT1(const std::filesystem::path &path);

} // namespace kernelpad
