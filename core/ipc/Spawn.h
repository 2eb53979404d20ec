#pragma once

#include "core/ipc/Channel.h"
#include "core/ipc/HelperCommand.h"

// How a helper process starts, from both of its sides.
namespace kernelpad::protocol {

/// A wrapper tells of a signal as a shell does, by this plus its number.
constexpr int signalBase = 128;

/// Gives it `stream` as its standard input and output, and returns its id, which is also its group's. Throws.
int spawn(const HelperCommand &command, int stream, int errors);

/// Ties this process to its parent, and takes the standard streams for the protocol.
Channel becomeHelper();

} // namespace kernelpad::protocol
