#pragma once

#include "core/ipc/Channel.h"
#include "core/ipc/HelperCommand.h"

// The start of a helper process, on the parent's side and on the helper's.
namespace kernelpad::protocol {

/// A wrapper reports a signal as a shell does: it exits with this number plus the signal's.
constexpr int signalBase = 128;

/// The words as exec() takes them.
std::vector<char *> pointersTo(std::vector<std::string> &words);
/// "a segmentation fault"
std::string describeSignal(int number);

/// Starts the helper with `stream` as its standard input and output. Returns the process id, which is also the id of
/// its process group. Throws if it cannot start.
int spawn(const HelperCommand &command, int stream, int errors);

/// Ties this process to its parent, and takes the standard streams for the protocol.
Channel becomeHelper();

} // namespace kernelpad::protocol
