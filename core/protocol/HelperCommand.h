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

    /// The same for another program of that folder.
    HelperCommand sibling(const std::string &name) const
    {
        HelperCommand other = *this;
        other.program.replace_filename(name);
        return other;
    }

    std::filesystem::path program;
    std::vector<std::string> wrapper;   ///< The words in front of the program. The first is a path.
    std::vector<std::string> variables; ///< Each NAME=VALUE.
    bool inheritsVariables = true;
    /// In bytes, for it and its children together. With one, it is not trusted: it shares no memory with this process,
    /// and no reply may be larger.
    std::uint64_t memoryLimit = 0;
};

} // namespace kernelpad::protocol
