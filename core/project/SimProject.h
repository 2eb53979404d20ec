#pragma once

#include "core/model/KernelInfo.h"
#include "core/project/Project.h"

namespace kernelpad {

bool isSimPath(const std::filesystem::path &path);

/// One of Oclgrind's `.sim` files as a project that is in no project file yet. Its arguments wait in Project::sim.
Project openSim(const std::filesystem::path &path);

/// Gives those values to the kernel's arguments that have none, if it is the kernel that the file names. Throws, with
/// the file's line, if they do not suit it.
Project withSimArguments(Project project, const KernelInfo &kernel);

/// The arguments that the file asks to have printed.
std::vector<std::string> dumpedArguments(const Project &project, const KernelInfo &kernel);

} // namespace kernelpad
