#pragma once

#include "core/features/measure/Options.h"
#include "core/project/Plan.h"

namespace kernelpad {

/// A value for each axis of a space.
using Configuration = std::vector<std::string>;

/// What ends a random search. With neither, the search is exhaustive.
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

    /// That of the setup's sweep, which may have no axes.
    static Space of(const Setup &setup);

    /// The local sizes that suit a plan, or the values of the names that its local size is made of.
    static Space automatic(const Plan &plan, const Setup &setup, const DeviceInfo &device);

    /// Of all values with each other; the largest number if that overflows.
    std::uint64_t combinations() const;

    /// `kernel` may be null.
    Setup applied(const Configuration &configuration, Setup setup, const KernelInfo *kernel) const;

    /// Those that meet the setup's constraints: all of them, or under a budget a random choice that the seed sets.
    std::vector<Configuration> choose(const Setup &setup, const KernelInfo *kernel,
                                      const std::stop_token &stop = {}) const;

    /// "TILE=16 local=16x8"
    std::string describe(const Configuration &configuration) const;
};

} // namespace kernelpad
