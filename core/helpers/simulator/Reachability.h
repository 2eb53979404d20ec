#pragma once

#include "core/helpers/simulator/KernelMap.h"

namespace kernelpad::tracer {

/// Follows the calls from the kernel, so another kernel's lines and a helper that it never calls are left out.
ReachableCode reachableCodeOf(const oclgrind::Kernel &kernel, const KernelMap &map);

} // namespace kernelpad::tracer
