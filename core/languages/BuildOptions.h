#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kernelpad {

/// Reads headers in place of the disk, for a source that may include only its own files. It is given a relative path
/// without "..", and returns the text, or nothing if there is no such file. It may throw.
using SourceReader = std::function<std::optional<std::string>(const std::filesystem::path &)>;

/// A line of compiler options, with what Kernelpad handles itself taken out.
struct BuildOptions
{
    std::vector<std::string> flags;
    std::map<std::string, std::string> defines;
    std::vector<std::filesystem::path> includeFolders;
    SourceReader reader; ///< If empty, headers are read from the disk.
    /// Turns the bytes of a header on the disk into text. If it is empty, they are taken as they are.
    std::function<std::string(std::string)> decode;
    /// The text to use in place of a header's contents on the disk, by the header's canonical path.
    std::map<std::filesystem::path, std::string> editedHeaders;
    /// The kernels that are asked for by name. A template is compiled for the arguments in such a name.
    std::vector<std::string> kernels;

    /// Relative folders start from `base`.
    static BuildOptions parse(std::string_view options, const std::filesystem::path &base);

    /// Throws unless the name and the value fit on a `#define` line.
    void define(const std::string &name, const std::string &value);
};

/// Splits "NAME=VALUE" as `-D` does: a name alone is defined as 1.
std::pair<std::string, std::string> splitDefine(std::string_view text);

} // namespace kernelpad
