#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace kernelpad {

/// A line of compiler options, with what Kernelpad handles itself taken out.
struct BuildOptions
{
    std::vector<std::string> flags;
    std::map<std::string, std::string> defines;
    std::vector<std::filesystem::path> includeFolders;

    /// Relative folders start from `base`.
    static BuildOptions parse(std::string_view options, const std::filesystem::path &base);

    /// Throws unless the name and the value fit on a `#define` line.
    void define(const std::string &name, const std::string &value);
};

/// Splits "NAME=VALUE" as `-D` does: a name alone is defined as 1.
std::pair<std::string, std::string> splitDefine(std::string_view text);

} // namespace kernelpad
