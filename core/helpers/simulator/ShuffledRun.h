#pragma once

#include "core/helpers/simulator/KernelMap.h"

namespace kernelpad::tracer {

/// Runs the order's groups on this thread, several at a time, with their work-items taking turns in a seeded order. A
/// turn ends at each atomic, so other work-items come between any two of them, as they may on a device.
TraceRound runShuffled(const oclgrind::KernelInvocation &invocation, const KernelMap &map, const IndexSpace &space,
                       const TraceOrder &order);

} // namespace kernelpad::tracer
