#pragma once

#include "core/languages/cuda/Declarations.h"
#include "core/model/HostLaunch.h"

namespace kernelpad {

/// The first launch of each kernel in the source's host code. A host variable counts as the value that it is declared
/// with, unless it is changed before the launch.
std::vector<HostLaunch> hostLaunchesIn(const Declarations &source);

} // namespace kernelpad
