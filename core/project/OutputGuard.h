#pragma once

#include "core/project/Project.h"

namespace kernelpad {

/// Whether both paths lead to one file, through whatever links and spellings. The file need not exist.
bool isSameFile(const std::filesystem::path &a, const std::filesystem::path &b);

/// The one rule for every file that a command or the window writes on request: it never takes the place of a file that
/// the work is made of.
class OutputGuard
{
public:
    OutputGuard() = default;
    explicit OutputGuard(const Project &project) { protect(project); }

    /// `role` describes the file in an error, after the words "it is": for example, "the kernel's source".
    void protect(const std::filesystem::path &file, std::string role);
    /// Protects the project's file, source, headers, script, history and data files, and those of its comparison
    /// targets.
    void protect(const Project &project);
    /// Protects a `.cl`, `.kpad` or `.sim` file that the project is compared with, and all of the files that it uses.
    void protectComparedFile(const std::filesystem::path &file, const Project &project);

    /// Throws if writing `output` would replace a protected file.
    void check(const std::filesystem::path &output) const;

private:
    void protectFilesOf(const Project &project, const std::string &whose);

    std::vector<std::pair<std::filesystem::path, std::string>> m_files;
};

} // namespace kernelpad
