#pragma once

#include "core/model/Interval.h"
#include "core/languages/Expansion.h"
#include "core/languages/opencl/ResourceUse.h"
#include "core/features/measure/Ceilings.h"
#include "core/features/tune/Space.h"

#include <variant>

// What measuring and tuning produce. A job reports a new snapshot whenever it has more. Times are in nanoseconds.
namespace kernelpad {

enum class StopReason { Sampling, Tight, TimeUp, SampleLimit, Decided };

/// The name under `--json`, and the words for a person.
std::string_view nameOf(StopReason reason);
std::string_view explain(StopReason reason);

struct Timing
{
    Interval time;
    std::uint64_t samples = 0;
    StopReason stopReason = StopReason::Sampling;
    Clock clock = Clock::Device;
};

/// "± 1.2 %", by the interval's longer arm.
std::string formatSpread(const Interval &interval);

/// "99 % interval 405 µs to 417 µs"
std::string formatTimeInterval(const Interval &time);

/// "29.1 GB/s · 4.85 GFLOP/s", as far as the work is known.
std::string formatRates(const Workload &work, double nanoseconds);

/// "1.52× faster (1.48 to 1.57)", for a ratio of times.
std::string formatPace(const Interval &ratio);

/// Whether an output is what it should be.
struct Correctness
{
    enum class Result { Unchecked, Right, Wrong };

    Result result = Result::Unchecked;
    std::string message; ///< What it was compared with, what is wrong, or why it is unchecked.

    bool isWrong() const { return result == Result::Wrong; }
    std::string_view name() const;
};

/// A kernel against another version, kernel or device, from interleaved samples.
struct TimeComparison
{
    std::string target;
    int version = 0; ///< If the target is one of the history.
    Outcome problem; ///< If this is not ok, what follows is unset.
    Timing own;
    Timing other;
    Interval ratio; ///< Of its own time to the target's.
    Correctness outputs;  ///< Its own against the target's.
    bool hasSameInputs = true;

    /// "1.52× faster (1.48 to 1.57) than version 1; same output"
    std::string text() const;
};

struct Profile
{
    struct Point
    {
        double at = 0; ///< Since the first sample.
        double time = 0;
    };

    Project project;
    ProgramSource program;
    DeviceInfo device;
    KernelInfo kernel;
    Workload work;
    bool isCold = false;

    Timeline firstRun; ///< It may include compiling and page faults, and is no sample.
    Timeline steadyRun;
    Timing timing;
    std::vector<Point> samples;
    Correctness expectation;
    std::vector<TimeComparison> timeComparisons;

    /// By the expectations, or else by the targets' outputs.
    Correctness correctness() const;
    const Command &firstLaunch() const;

    /// The two timelines, with their names.
    std::vector<std::pair<std::string, Timeline>> runs() const
    {
        return {{"first run", firstRun}, {"steady run", steadyRun}};
    }
};

/// Times against the values of one name, with a line for each kernel or device.
struct Scaling
{
    struct Point
    {
        std::string value;
        Outcome outcome; ///< A wrong output is a mismatch, and still has a time.
        Timing timing;
        Workload work;
    };

    struct Line
    {
        std::string label;
        std::vector<Point> points;
    };

    Axis axis;
    std::vector<Line> lines;

    /// "measured 8 points (2 more failed)"
    std::string text() const;
};

/// One configuration of a sweep.
struct Trial
{
    enum class Standing {
        Failed,
        Verified, ///< Right, and not yet timed.
        Dropped,  ///< Clearly slower in its first few samples.
        Contending,
        Slower, ///< Than another finalist.
        Tied,
        Best,
    };

    Configuration values; ///< Empty for the project as it is.
    Outcome outcome;
    Standing standing = Standing::Verified;
    Timing timing;
    Workload work;
    Interval ratio; ///< Of its time to the best one's. Only a finalist's has a confidence.
    bool isResumed = false;
    double ownMedian =
        0; ///< Of its own samples. `timing` is scaled to agree with `ratio`, as the machine's speed drifts.

    bool isTimed() const { return standing > Standing::Verified; }
    std::string_view standingName() const;

    /// Sorts the best first, and failures last.
    std::tuple<int, double> rank() const
    {
        return {standing >= Standing::Tied       ? int(standing == Standing::Tied)
                : isTimed()                      ? 2
                : standing == Standing::Verified ? 3
                                                 : 4,
                ratio.median > 0 ? ratio.median : timing.time.median};
    }

    /// For a table: "best", "tied", "slower", "wrong", "crashed" …
    std::string_view summary() const;
};

struct Tuning
{
    Space space;
    std::optional<KernelInfo> kernel; ///< Of the project as it is, if that builds.
    std::uint64_t planned = 0;        ///< How many configurations are to be tried.
    std::vector<Trial> trials;        ///< Those tried so far, in the order of the search.
    std::optional<Trial> untuned;
    std::vector<std::string> notes;
    bool isFinished = false;

    /// The fastest first, then those that tie with it. None before the end.
    std::vector<const Trial *> best() const;

    /// Whether the project as it is beats every configuration.
    bool isUntunedFaster() const { return untuned && untuned->standing == Trial::Standing::Best; }

    Setup applied(const Trial &trial, Setup setup) const
    {
        return space.applied(trial.values, std::move(setup), kernel ? &*kernel : nullptr);
    }

    /// "TILE=16 is best at 412 µs, tied with 2 others"
    std::string headline() const;

    /// "1.31× faster (1.29 to 1.33) than untuned; 36 tried, 4 failed"
    std::string details() const;
    std::string text() const { return headline() + "; " + details(); }
};

struct CompiledCode
{
    KernelInfo kernel;
    ResourceUse resources;
    std::string language; ///< "PTX" or "assembly"; empty if there is no text.
    std::string text;
    std::string note; ///< What the text is, or why there is none.
};

/// Labels and values, in the order to show them.
std::vector<std::pair<std::string, std::string>> factsOf(const KernelInfo &kernel, const ResourceUse &resources);

struct Inspection;
struct Replay;

using InspectionPtr = std::shared_ptr<const Inspection>;
using ReplayPtr = std::shared_ptr<const Replay>;
using ProfilePtr = std::shared_ptr<const Profile>;
using ScalingPtr = std::shared_ptr<const Scaling>;
using TuningPtr = std::shared_ptr<const Tuning>;
using CompiledCodePtr = std::shared_ptr<const CompiledCode>;
using Measurement =
    std::variant<ProfilePtr, ScalingPtr, TuningPtr, Ceilings, CompiledCodePtr, InspectionPtr, ReplayPtr>;

} // namespace kernelpad
