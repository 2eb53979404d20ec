#pragma once

#include "core/project/Project.h"

#include <set>

// The files and folders that a setup names, apart from its script.
namespace kernelpad {

enum class PathRole {
    Data,
    Python,
    Kernel, ///< A source or a project that gives an expectation, or that the kernel is compared with.
    IncludeFolder,
};

using PathChange = std::function<std::string(const std::filesystem::path &, PathRole)>;

/// Replaces each path. All else keeps its spelling.
void changePaths(Setup &setup, const PathChange &change);
/// The same for the data file or the Python file of one value.
std::string withPathChanged(std::string value, const PathChange &change);

/// Moves the `-I` and `-D` options into the setup's include folders and defines. Throws if the options are faulty.
void spellOutOptions(Setup &setup);

/// The data files and the Python files, as the values name them.
std::vector<std::string> dataFilesOf(const Setup &setup);
/// The Python files alone, by their canonical paths.
std::set<std::filesystem::path> pythonFilesOf(const Project &project);
bool comesFromPython(const std::string &value);
bool isPythonPath(const std::filesystem::path &path);

} // namespace kernelpad
