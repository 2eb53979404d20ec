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

    /// The same through a launcher, such as "ssh gpu-box". Throws if that has no words, or an open quote.
    HelperCommand through(const std::string &words) const;

    std::filesystem::path program;
    std::vector<std::string> wrapper;   ///< The words in front of the program.
    std::vector<std::string> variables; ///< Each NAME=VALUE.
    bool inheritsVariables = true;
    std::string launcher; ///< If it runs on another machine.

    /// In bytes, for it and its children together. With one, it is not trusted: it shares no memory with this process,
    /// and no reply may be larger.
    std::uint64_t memoryLimit = 0;
};

} // namespace kernelpad::protocol
