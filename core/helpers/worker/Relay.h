#pragma once

#include "core/ipc/Channel.h"

namespace kernelpad {

/// Starts a confined worker, and carries messages between it and the channel. This process ends as that one does.
/// Throws if it cannot be started.
[[noreturn]] void relayToConfined(const protocol::Confine &request, protocol::Channel &channel);

} // namespace kernelpad
