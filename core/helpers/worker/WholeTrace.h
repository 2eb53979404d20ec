#pragma once

#include "core/ipc/Messages.h"
#include "core/model/Tracer.h"
#include "core/runtimes/LoadedLaunch.h"

namespace kernelpad {

/// Traces every group of each launch, and passes the sum to `send`. It throws after a launch that has halted, or that
/// has taken the run beyond the request's `instructionLimit`.
LaunchHook wholeTrace(Tracer &tracer, const protocol::Run &request, std::function<void(protocol::Traced)> send);

} // namespace kernelpad
