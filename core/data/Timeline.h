#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kernelpad {

/// One command of a run. Its times are nanoseconds since the run's first command was queued.
struct Command
{
    enum class Kind { Upload, Kernel, Download };

    Kind kind = Kind::Kernel;
    std::string name; ///< Of the kernel or the argument.
    std::uint64_t bytes = 0;
    std::uint64_t queued = 0;
    std::uint64_t submitted = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;

    std::uint64_t duration() const { return end - start; }
    const char *kindName() const
    {
        return kind == Kind::Upload ? "upload" : kind == Kind::Kernel ? "kernel" : "download";
    }
};

using Timeline = std::vector<Command>;

/// One launch by both clocks, in nanoseconds.
struct LaunchTime
{
    std::uint64_t at = 0; ///< When it began, by the host's clock.
    std::uint64_t device = 0;
    std::uint64_t host = 0; ///< From before it was queued until the wait for it was over.
};

} // namespace kernelpad
