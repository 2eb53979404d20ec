#pragma once

#include <filesystem>
#include <set>

namespace kernelpad {

/// The files in `folder` that Python code imports or names in a string, and those that they use in turn, by their
/// relative paths. This only reads the text, so it misses a name that the code puts together.
std::set<std::filesystem::path> filesUsedByPython(const std::string &text, const std::filesystem::path &folder);

} // namespace kernelpad
