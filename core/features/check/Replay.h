#pragma once

#include "core/features/check/TracedLaunch.h"

namespace kernelpad {

/// One work-item's run, to be stepped through. Its group ran alone, from the launch's inputs. A step is one line, and
/// its state is that after the line.
struct Replay
{
    /// The contents of a variable or of a local array.
    struct Contents
    {
        std::uint32_t object = 0;
        std::vector<std::byte> bytes;
        std::vector<std::byte> isSet; ///< For each byte, whether it has a value.
        bool isChanged = false;       ///< Whether this step changed the contents.
    };

    TracedLaunch launch;
    std::uint64_t item = 0;
    Recording recording;
    Halt halt;

    std::uint64_t group() const { return item / launch.space.groupSize(); }
    std::uint32_t lineAt(std::size_t step) const { return recording.steps.at(step).line; }
    const std::string &functionAt(std::size_t step) const
    {
        return recording.scopes[recording.steps.at(step).scope].function;
    }

    /// The variables that are declared and in scope at `step`.
    std::vector<Contents> variablesAt(std::size_t step) const;
    /// The step's reads and writes outside private memory, and its faulty accesses to private memory.
    std::vector<TraceEvent> accessesAt(std::size_t step) const;
    /// Like accessesAt(), for all steps.
    std::vector<TraceEvent> accesses() const;
    /// The last barrier that the work-item has passed by the end of the step, or null.
    const Recording::Barrier *barrierAt(std::size_t step) const;
    std::vector<Contents> localMemoryAt(const Recording::Barrier &barrier) const;

    std::string cellOf(const TraceEvent &event) const
    {
        return launch.cellName(event.object, event.offset, event.size);
    }
    /// The value that was read or written, or else the access's fault, such as "out of bounds".
    std::string valueOf(const TraceEvent &event) const;
    std::string valueOf(const Contents &contents) const
    {
        return launch.textOf(contents.object, 0, contents.bytes, contents.isSet);
    }
    /// "barrier(CLK_LOCAL_MEM_FENCE)", and who is missing from it.
    std::string describe(const Recording::Barrier &barrier) const;
    /// Why the replay may be incomplete or misleading; empty if there is no such reason.
    std::string caveat() const;

    /// The first step on the line that touches that byte; or else the first on the line, or else the last of all.
    std::size_t stepOf(std::uint32_t line, std::uint32_t object = noObject, std::int64_t offset = 0) const;
    /// The group's writes to a range of bytes, in order. With `before`, only the writes before that read by the
    /// work-item.
    std::vector<TraceEvent> writesTo(std::uint32_t object, std::uint64_t offset, std::uint64_t size,
                                     const TraceEvent *before = nullptr) const;
    /// Marks the cells of `object` that `count` work-items of the group, starting at `first`, read and wrote.
    void mark(CellMarks &marks, std::uint32_t object, std::uint64_t first, std::uint64_t count) const;
    /// Marks what one step did.
    void markStep(CellMarks &marks, std::uint32_t object, std::size_t step) const;
};

using ReplayPtr = std::shared_ptr<const Replay>;

} // namespace kernelpad
