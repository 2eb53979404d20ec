#pragma once

#include "core/base/System.h"

#include <deque>
#include <span>

// Reading and writing any stream. A Unix socket can carry file descriptors as well.
namespace kernelpad::protocol {

/// Linux passes up to 253 at once.
constexpr std::size_t maxDescriptors = 250;

/// False if the other end has gone.
bool writeAll(int stream, std::span<const std::byte> bytes, std::span<const int> descriptors = {});
/// Reads once, and returns what read() would. Descriptors that come along are dropped if `descriptors` is null.
ssize_t readSome(int stream, std::span<std::byte> room, std::deque<Descriptor> *descriptors);

} // namespace kernelpad::protocol
