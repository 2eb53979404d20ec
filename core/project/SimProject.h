#pragma once

#include "core/project/Project.h"

namespace kernelpad {

struct SimFile;

bool isSimPath(const std::filesystem::path &path);
std::shared_ptr<const UnnamedArguments> argumentsOf(const std::shared_ptr<const SimFile> &sim);

/// Opens one of Oclgrind's `.sim` files as a project that has no project file yet. Its arguments wait in
/// Project::unnamed.
Project openSim(const std::filesystem::path &path);

} // namespace kernelpad
