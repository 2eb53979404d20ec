#pragma once

#include "core/project/Project.h"

// The folder in which the Intercept Layer for OpenCL Applications, or Kernelpad's own layer, has saved one launch.
namespace kernelpad {

/// Whether this is such a folder, or the file `kernelName.txt` in one.
bool isLaunchDump(const std::filesystem::path &path);

/// Opens it as a project that has no project file yet. Its arguments, and its outputs as their expectations, wait in
/// Project::unnamed.
Project openLaunchDump(const std::filesystem::path &path);

} // namespace kernelpad
