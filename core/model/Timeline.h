#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace kernelpad {

/// Where a buffer is, and how its contents get there and back.
enum class MemoryMode {
    Device,
    Pinned, ///< On the device too, but copied from and to host memory that the driver has locked.
    Shared, ///< In memory that the host can reach, which is mapped and not copied.
};

constexpr std::array<std::string_view, 3> memoryModeNames{"device", "pinned", "shared"};

/// One command of a run. Its times are nanoseconds since the run's first command was queued.
struct Command
{
    enum class Kind { Upload, Kernel, Download, Fill, Copy, Read, Write };

    Kind kind = Kind::Kernel;
    std::string name; ///< The name of the kernel or the argument.
    std::uint64_t bytes = 0;
    std::uint64_t queued = 0;
    std::uint64_t submitted = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;

    MemoryMode memory = MemoryMode::Device;
    int line = 0; ///< The script's line, if a script queued the command.
    /// If this is above 1, the entry sums up that many commands, which were too many to list. `busy` is their total
    /// time.
    std::uint64_t count = 1;
    std::uint64_t busy = 0;
    bool isEstimate = false; ///< `busy` is scaled up from those of the commands that were timed.

    std::uint64_t duration() const { return count > 1 ? busy : end - start; }
    const char *kindName() const;
    /// "kernel saxpy", "upload x (pinned)" or "map y (shared)"
    std::string label() const;
};

using Timeline = std::vector<Command>;

/// Adds up the commands that have the same label. The totals are in the order in which their labels first appear.
Timeline totalsOf(const Timeline &timeline);
/// Adds a later command to a total.
void addUp(Command &total, const Command &more);

/// One launch by both clocks, in nanoseconds.
struct LaunchTime
{
    std::uint64_t at = 0; ///< When it began, by the host's clock.
    std::uint64_t device = 0;
    std::uint64_t host = 0; ///< From before it was queued until the wait for it was over.
};

} // namespace kernelpad
