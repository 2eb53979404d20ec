#pragma once

#include "core/model/KernelInfo.h"
#include "core/project/Project.h"

namespace kernelpad {

bool isSimPath(const std::filesystem::path &path);

/// Opens one of Oclgrind's `.sim` files as a project that has no project file yet. Its arguments wait in Project::sim.
Project openSim(const std::filesystem::path &path);

/// Gives the values in Project::sim to the kernel's arguments that have none, if this is the kernel that the `.sim`
/// file names. Throws, with the file's line, if they do not suit the kernel.
Project withSimArguments(Project project, const KernelInfo &kernel);

/// The arguments that the file asks to have printed.
std::vector<std::string> dumpedArguments(const Project &project, const KernelInfo &kernel);

} // namespace kernelpad
