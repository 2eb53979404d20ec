#pragma once

#include "core/project/Project.h"

namespace kernelpad {

/// The examples that are compiled in, in teaching order. None of them has a file on disk yet.
std::vector<Project> galleryProjects();
/// The broken examples, one for each kind of fault that Check explains.
std::vector<Project> brokenProjects();
std::vector<Project> cudaProjects();
std::vector<Project> brokenCudaProjects();
/// The steps of all ladders, one ladder after another. A ladder leads from a naive kernel to a tuned one.
std::vector<Project> ladderProjects();

/// The name of the project's ladder, such as "SGEMM" for "SGEMM 2: Tiles"; empty if it is not a step of a ladder.
std::string ladderOf(const Project &project);

/// What File > New starts from.
Project blankProject();

/// The example or the ladder's step whose source has this name and any ending.
std::optional<Project> exampleNamed(std::string_view name);

} // namespace kernelpad
