#pragma once

#include "core/languages/Expansion.h"
#include "core/model/Statistics.h"
#include "core/model/Timeline.h"
#include "core/project/Plan.h"

// What jobs produce. Once made, none of it changes, so any thread may read it.
namespace kernelpad {

struct BuildResult
{
    bool succeeded = false;
    Signatures program;
    std::string sourcePath; ///< What the diagnostics call the main file.
    std::string log;
    std::vector<Diagnostic> diagnostics;
    std::uint64_t nanoseconds = 0;
    bool reused = false; ///< The worker already had this program.
    DeviceMacros macros; ///< The device's macros, if the request asked for them.
    HeaderStamps headers;
    std::string mendedSource; ///< The text that the driver got, if a fault of its compiler had to be worked around.
};

struct BufferResult
{
    Buffer after;
    CellCount changed;
    std::optional<Comparison> comparison; ///< Set only if the buffer has an expectation.
    CellCount unwritten;                  ///< The cells of a `noinit` buffer that were never written.
    CellCount nans;                       ///< The NaN cells, counted only if the run changed the buffer.

    /// The unwritten cells if there are any, and otherwise the mismatches.
    CellCount faults() const { return unwritten.count == 0 && comparison ? comparison->mismatches : unwritten; }
    Cell worst() const { return unwritten.count == 0 && comparison ? comparison->worst : unwritten.first; }
    bool isWrong() const { return faults().count > 0; }
};

using BuildResultPtr = std::shared_ptr<const BuildResult>;
using PlanPtr = std::shared_ptr<const Plan>;

struct RunResult
{
    PlanPtr plan;
    std::map<std::string, BufferResult> buffers;
    Outcome verdict;   ///< Ok, or a mismatch.
    Feedback feedback; ///< The outputs that become inputs of the next run.
    std::uint64_t scriptSteps = 0;
    /// Set if the step limit ended the script. It describes the last step taken, and is empty if there was none.
    std::optional<std::string> pausedAfter;

    bool wasChecked() const;
    /// The words that follow "the output matches": "exactly", or the largest errors of all buffers in brackets.
    std::string closeness() const;
};

using RunResultPtr = std::shared_ptr<const RunResult>;

/// The times of some runs.
struct SampleBatch
{
    std::vector<Sample> samples;
    Clock clock = Clock::Device;
    std::string identity; ///< Equal for runs of the same code on the same inputs and device.
    Timeline timeline;    ///< The timeline of the last run.
};

/// What the kernel has printed since the last such event.
struct PrintedText
{
    std::string text;
    std::uint64_t droppedBytes = 0; ///< The number of bytes that the run has printed beyond the cap.
};

/// Says that `printf` output was cut.
std::string explainCut(std::uint64_t droppedBytes);

/// "largest error 0.5, relative 0.02"
std::string explainErrors(const Comparison &comparison);
/// The words that follow "matches": "exactly", or the largest errors of all the comparisons in brackets.
std::string closenessOf(const std::vector<Comparison> &comparisons);
/// The end of a message about wrong values. It gives the largest errors, and says if they look like rounding.
std::string explainSizeOfMismatch(const Comparison &comparison);
/// "'y' holds 3 NaNs; the first is y[2]", or nothing if it holds none.
std::string explainNans(const std::string &name, const BufferResult &result);

/// A warning if a match with the expectation proves less than it seems to; otherwise empty.
std::string explainDoubt(const Comparison &comparison);

/// The contents of an argument's buffer after a run that downloaded `outputs`.
Buffer bufferAfter(const Plan &plan, std::size_t argument, const std::vector<BytesPtr> &outputs);
/// The cells of a `noinit` buffer that still hold `firstPoison` in `after`. If `again` is given, a cell counts only if
/// it also holds `secondPoison` there.
CellCount poisonedCells(const Buffer &after, const Buffer *again = nullptr);

/// Compares the outputs with the inputs and with the expectations.
RunResultPtr judge(const PlanPtr &plan, const std::vector<BytesPtr> &outputs,
                   const std::map<std::string, CellCount> &unwritten, const std::stop_token &stop,
                   const ScriptLog &log = {});
/// "3 of 1,024 values differ …", or nothing if the buffer is not wrong.
std::string explainMismatch(const PlannedArgument &argument, const BufferResult &result);

} // namespace kernelpad
