#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace kernelpad {

/// A folder in which grading replaces and removes only what it wrote itself, and nobody has changed since. A hidden
/// file there lists the checksums of all that it has written.
class GradesFolder
{
public:
    explicit GradesFolder(std::filesystem::path folder);

    /// Throws if a file that grading did not write is at that path. All paths here are relative to the folder.
    void checkFree(const std::filesystem::path &name) const;
    /// Writes no file unless every one of the paths may be written.
    void write(const std::map<std::filesystem::path, std::string> &files);
    void removeIfOwn(const std::filesystem::path &name) const;

private:
    bool isOwn(const std::filesystem::path &name) const;

    std::filesystem::path m_folder;
    std::set<std::string> m_written;
};

} // namespace kernelpad
