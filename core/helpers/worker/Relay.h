#pragma once

#include "core/ipc/Channel.h"

namespace kernelpad {

/// Starts a confined worker, and carries messages between it and the channel. This process ends in the same way as that
/// worker. Throws if the worker cannot be started.
[[noreturn]] void relayToConfined(const protocol::Confine &request, protocol::Channel &channel);

} // namespace kernelpad
