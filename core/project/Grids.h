#pragma once

#include "core/project/Resolver.h"

// CUDA gives a launch as a grid of blocks, and its host code may give one already. The planner knows only global and
// local sizes.
namespace kernelpad {

/// What a launch in the source's host code adds to a project that leaves it out.
struct LaunchSeed
{
    std::string grid;
    std::string block;
    std::string shared;
    std::map<std::string, std::string> arguments;
    int line = 0; ///< A line of the expanded source.
};

/// The seeds to try, from the one that takes most from the host code to an empty one. A problem that is too large to
/// run at once gives only its block.
std::vector<LaunchSeed> seedsFor(const Resolver::Context &context, const std::vector<HostLaunch> &launches);

/// The setup with the seed's values, with a global size in place of a grid, and with the size of the kernel's shared
/// array in place of a count of bytes.
Setup withoutGrid(Setup setup, const LaunchSeed &seed, const KernelInfo &kernel);

/// Gives the plan of a CUDA kernel its grid, and marks what came from the seed as inferred. `reason` says where that
/// is.
void describeGrid(Plan &plan, const LaunchText &given, const LaunchSeed &seed, const std::string &reason);

} // namespace kernelpad
