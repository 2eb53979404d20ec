#pragma once

#include "core/project/Project.h"

// A pinned run is an expectation whose file Kernelpad wrote, and which belongs with the project.

namespace kernelpad {

/// "saxpy.pinned" beside "saxpy.kpad".
std::filesystem::path pinFolderOf(const std::filesystem::path &projectFile);
/// Copies the pinned runs that lie in another project's folder into this one's, and refers to the copies.
void gatherPins(Project &project);

} // namespace kernelpad
