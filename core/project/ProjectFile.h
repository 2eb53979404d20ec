#pragma once

#include "core/base/Outcome.h"
#include "core/project/SetupPaths.h"

namespace kernelpad {

constexpr std::uint64_t maxProjectBytes = std::uint64_t{256} * 1024 * 1024;

struct OpenedProject
{
    Project project;
    std::vector<Diagnostic> warnings;
};

bool isProjectPath(const std::filesystem::path &path);

/// "saxpy.history" beside "saxpy.kpad" or "saxpy.cl"; empty for a project that is in no file.
std::filesystem::path historyPathOf(const Project &project);

/// A value whose data file or Python file, if it has one, starts from the folder `to` instead of `from`.
std::string rebasedValue(std::string text, const std::filesystem::path &from, const std::filesystem::path &to);

/// Opens a `.kpad` file with its source, a `.sim` file, a saved launch or a T1 problem likewise, or any other file as a
/// source alone.
OpenedProject openProject(const std::filesystem::path &path);

/// Where the source goes if the project is saved as `path`.
std::filesystem::path sourcePathAt(const Project &project, const std::filesystem::path &path);

/// The project as it would be at `path`: a `.kpad` file with the source beside it, or a source alone. Relative paths
/// are changed so that they still lead to the same files.
Project movedTo(Project project, const std::filesystem::path &path);

/// Writes the source, and the project file and its script if they exist. No file is replaced until all are on disk, and
/// a broken project file is never replaced. Files in the project's folder are named by relative paths. Returns the
/// project file's text.
std::string saveProject(const Project &project, bool withSource = true, bool withScript = true,
                        bool withProjectFile = true);

} // namespace kernelpad
