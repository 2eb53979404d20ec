#pragma once

#include "core/features/tune/Space.h"

namespace kernelpad {

struct SpaceChoice
{
    std::vector<Configuration> configurations;
    /// Has a note if the search may have missed configurations that meet the constraints.
    std::vector<std::string> notes;
    /// Under a budget, a random sample of what meets the constraints. It begins with `configurations`.
    std::vector<Point> sample;
};

/// Like Space::choose(), but takes at most `seconds`. Under a time budget, it also takes at most a quarter of the
/// budget or one second, whichever is longer. Throws if it finds no configuration, and the error says whether the whole
/// space was searched.
SpaceChoice searchSpace(const Space &space, const Setup &setup, const KernelInfo *kernel, double seconds,
                        const std::stop_token &stop);

/// Returns a test of whether a configuration meets the setup's constraints. `space` must outlive it.
std::function<bool(const Point &)> constraintTestOf(const Space &space, const Setup &setup, const KernelInfo *kernel,
                                                    const std::stop_token &stop);

} // namespace kernelpad
