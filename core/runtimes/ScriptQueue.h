#pragma once

#include "core/model/Launch.h"

#include <functional>
#include <span>

namespace kernelpad {

/// Carries out a host script's steps on a device. Buffers are numbered as the launch's arguments are.
/// A failure is thrown as an Error.
class ScriptQueue
{
public:
    virtual ~ScriptQueue() = default;

    /// The number of elements that the buffer has now.
    virtual std::uint64_t countOf(std::uint32_t buffer) const = 0;
    /// Queues the step, and usually returns before the device has finished it.
    virtual void perform(const ScriptStep &step) = 0;
    /// Waits for the device, and returns one element. The bytes last until the next call.
    virtual std::span<const std::byte> read(std::uint32_t buffer, std::uint64_t index, int line) = 0;
};

/// Runs a launch's script, and gives its steps to the queue.
using ScriptInterpreter = std::function<ScriptLog(const Launch &, ScriptQueue &)>;

} // namespace kernelpad
