#pragma once

#include "core/features/measure/Options.h"
#include "core/features/tune/SpeedModel.h"
#include "core/project/Plan.h"

namespace kernelpad {

/// A value for each axis of a space.
using Configuration = std::vector<std::string>;

/// The limits that end a guided search. If neither is set, the search is exhaustive.
struct Budget
{
    std::uint64_t configurations = 0;
    double seconds = 0;

    static Budget parse(std::string_view text);

    bool isSet() const { return configurations > 0 || seconds > 0; }
};

/// The configurations that tuning chooses from.
struct Space
{
    std::vector<Axis> axes;

    /// The space that the setup's sweep describes. It may have no axes.
    static Space of(const Setup &setup);

    /// A space of the local sizes that suit a plan. If the local size is written with defines or parameters, the space
    /// has values for those names instead.
    static Space automatic(const Plan &plan, const Setup &setup, const DeviceInfo &device);

    /// The number of combinations of the axes' values, or the largest uint64_t if that overflows.
    std::uint64_t combinations() const;

    /// `kernel` may be null.
    Setup applied(const Configuration &configuration, Setup setup, const KernelInfo *kernel) const;

    /// The configurations that meet the setup's constraints. Under a budget, the seed picks a random subset of them.
    std::vector<Configuration> choose(const Setup &setup, const KernelInfo *kernel,
                                      const std::stop_token &stop = {}) const;

    std::vector<std::vector<std::string>> values() const;
    Configuration configurationAt(const Point &point) const;
    /// Nothing if a value is not among its axis's.
    std::optional<Point> pointOf(const Configuration &configuration) const;

    /// "TILE=16 local=16x8"
    std::string describe(const Configuration &configuration) const;
};

} // namespace kernelpad
