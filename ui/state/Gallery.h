#pragma once

#include "core/project/Project.h"

namespace kernelpad {

/// The examples that are compiled in, in teaching order. None is in a file yet.
std::vector<Project> galleryProjects();
/// One for each kind of fault that Check explains.
std::vector<Project> brokenProjects();
/// The steps from a naive kernel to a tuned one, ladder after ladder.
std::vector<Project> ladderProjects();

/// "SGEMM" for the step "SGEMM 2: Tiles"; empty for what is no step.
std::string ladderOf(const Project &project);

/// What File > New starts from.
Project blankProject();

} // namespace kernelpad
