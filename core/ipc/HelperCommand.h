#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace kernelpad::protocol {

/// How a worker or an analyzer is started.
struct HelperCommand
{
    // NOLINTNEXTLINE(google-explicit-constructor): a path alone is the usual command
    HelperCommand(std::filesystem::path path)
        : program(std::move(path))
    {}

    /// The same command for another program in the same folder.
    HelperCommand sibling(const std::string &name) const
    {
        HelperCommand other = *this;
        other.program.replace_filename(name);
        return other;
    }

    /// The same command behind a launcher, such as "ssh gpu-box". Throws if the launcher is blank or has an open quote.
    HelperCommand through(const std::string &words) const;

    std::filesystem::path program;
    std::vector<std::string> wrapper;   ///< The words in front of the program.
    std::vector<std::string> variables; ///< Environment variables, each as NAME=VALUE.
    bool inheritsVariables = true;
    std::string launcher; ///< The command that reaches another machine; empty for this one.

    /// The bytes of memory that the helper and its children may take together, or 0 for no limit. A helper with a limit
    /// is not trusted: it shares no memory with this process, and its replies may not exceed the limit.
    std::uint64_t memoryLimit = 0;
};

} // namespace kernelpad::protocol
