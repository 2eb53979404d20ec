#pragma once

#include "core/project/Project.h"

// A project with its unsaved changes, as one text that is kept apart from the project's own files.
namespace kernelpad {

std::string draftText(const Project &project);
/// With the paths that it had, whether or not those files exist. Throws.
Project readDraft(const std::filesystem::path &file);

} // namespace kernelpad
