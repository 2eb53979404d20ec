#pragma once

#include "core/project/Project.h"

namespace kernelpad {

/// The examples that are compiled in, in teaching order. None is in a file yet.
std::vector<Project> galleryProjects();
/// What File > New starts from.
Project blankProject();

} // namespace kernelpad
