#pragma once

#include "core/features/measure/History.h"
#include "core/formats/Zip.h"

namespace kernelpad {

/// A project and all that it uses, under names that lead nowhere outside one folder.
struct PackedFiles
{
    std::string project; ///< The name of the project file.
    std::vector<ZipMember> members;
    History history;
};

/// Takes the texts from `project`, so unsaved changes go too. Throws if a file is missing, or cannot be taken along.
PackedFiles gatherFiles(const Project &project, History history);

} // namespace kernelpad
