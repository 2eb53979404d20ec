#pragma once

#include "core/features/tune/Space.h"

namespace kernelpad {

struct SpaceChoice
{
    std::vector<Configuration> configurations;
    std::vector<std::string> notes; ///< Says so if some that meet the constraints may have been missed.
};

/// As Space::choose(). It takes at most `seconds`, and under a budget of time at most a quarter of that, or a second.
/// Throws if it finds none, and says whether it has looked at all.
SpaceChoice searchSpace(const Space &space, const Setup &setup, const KernelInfo *kernel, double seconds,
                        const std::stop_token &stop);

} // namespace kernelpad
