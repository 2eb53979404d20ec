#pragma once

#include "core/features/measure/Ceilings.h"
#include "core/features/measure/Options.h"
#include "core/languages/Expansion.h"
#include "core/languages/Language.h"
#include "core/model/Interval.h"

// What measuring produces. A job reports a new snapshot whenever it has more. Times are in nanoseconds.
namespace kernelpad {

enum class StopReason { Sampling, Tight, TimeUp, SampleLimit, Decided };

/// nameOf() gives the name in `--json` output, and explain() gives the words for a person.
std::string_view nameOf(StopReason reason);
std::string_view explain(StopReason reason);

struct Timing
{
    Interval time;
    std::uint64_t samples = 0;
    StopReason stopReason = StopReason::Sampling;
    Clock clock = Clock::Device;
};

/// "± 1.2 %", from the end of the interval that is farther from the median.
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
    int version = 0; ///< The target's version number, if it comes from the history.
    Outcome problem; ///< If this is not ok, the members below are unset.
    Timing own;
    Timing other;
    Interval ratio;      ///< The kernel's time divided by the target's.
    Correctness outputs; ///< How the kernel's outputs compare with the target's.
    bool hasSameInputs = true;

    /// "1.52× faster (1.48 to 1.57) than version 1; same output"
    std::string text() const;
};

struct Profile
{
    struct Point
    {
        double at = 0; ///< The time since the first sample.
        double time = 0;
    };

    Project project;
    ProgramSource program;
    DeviceInfo device;
    KernelInfo kernel;
    Workload work;
    bool isCold = false;

    Timeline firstRun; ///< The first run may include compiling and page faults, so it is not a sample.
    Timeline steadyRun;
    Timing timing;
    std::vector<Point> samples;
    Correctness expectation;
    std::vector<TimeComparison> timeComparisons;

    /// Judges the output by the expectations, or else by the targets' outputs.
    Correctness correctness() const;
    const Command &firstLaunch() const;

    /// The two timelines, with their names.
    std::vector<std::pair<std::string, Timeline>> runs() const
    {
        return {{i18n("first run"), firstRun}, {i18n("steady run"), steadyRun}};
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

using ProfilePtr = std::shared_ptr<const Profile>;
using ScalingPtr = std::shared_ptr<const Scaling>;

} // namespace kernelpad
