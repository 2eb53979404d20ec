#pragma once

#include "core/project/Project.h"

// A project with its unsaved changes, as one text that is kept apart from the project's own files.
namespace kernelpad {

/// How a file stood in the window when a draft was written.
struct FileState
{
    bool isEdited = false;
    std::string checksum; ///< The checksum of the text that the window had last read from the file or written to it.
};

using FileStates = std::map<std::filesystem::path, FileState>;

struct UnsavedWork
{
    Project project;  ///< The project with the paths that it had, whether or not those files exist.
    FileStates files; ///< This is empty if the draft does not record them.
};

std::string draftText(const Project &project, const FileStates &files = {});
/// Throws if the file cannot be read or is no draft.
UnsavedWork readDraft(const std::filesystem::path &file);

} // namespace kernelpad
