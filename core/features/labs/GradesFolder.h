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

    /// Throws if something else is at that path, which starts from the folder as all here do.
    void checkFree(const std::filesystem::path &name) const;
    /// Writes none of them unless all of their places are free.
    void write(const std::map<std::filesystem::path, std::string> &files);
    void removeIfOwn(const std::filesystem::path &name) const;

private:
    bool isOwn(const std::filesystem::path &name) const;

    std::filesystem::path m_folder;
    std::set<std::string> m_written;
};

} // namespace kernelpad
