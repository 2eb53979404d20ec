#pragma once

#include "core/features/measure/Measurements.h"
#include "core/features/tune/Space.h"

namespace kernelpad {

/// One configuration of a sweep.
struct Trial
{
    enum class Standing {
        Failed,
        Verified, ///< Right, and not yet timed.
        Dropped,  ///< Clearly slower in its first few samples.
        Contending,
        Slower, ///< Slower than another finalist.
        Tied,
        Best,
    };

    Configuration values; ///< Empty for the untuned project.
    Outcome outcome;
    Standing standing = Standing::Verified;
    Timing timing;
    Workload work;
    Interval ratio; ///< The trial's time divided by the best one's. Only a finalist's ratio has a confidence.
    bool isResumed = false;
    /// The median of the trial's own samples. `timing` is scaled to agree with `ratio`, as the machine's speed drifts.
    double ownMedian = 0;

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
    std::optional<KernelInfo> kernel; ///< The kernel of the untuned project, if that builds.
    std::uint64_t planned = 0;        ///< How many configurations are to be tried.
    std::vector<Trial> trials;        ///< The configurations tried so far, in the order of the search.
    std::optional<Trial> untuned;
    std::vector<std::string> notes;
    bool isFinished = false;
    double recordedBest = 0; ///< If the times are recorded ones, the shortest in the whole file; otherwise 0.

    /// The fastest trial, and then those that tie with it. Empty until the sweep has finished.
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

using TuningPtr = std::shared_ptr<const Tuning>;

} // namespace kernelpad
