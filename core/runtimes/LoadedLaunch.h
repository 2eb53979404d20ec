#pragma once

#include "core/base/Outcome.h"
#include "core/model/Launch.h"
#include "core/model/Statistics.h"

#include <functional>
#include <optional>

namespace kernelpad {

/// Takes over the queueing of each launch of a run. It is given the launch as if that stood alone, the script's line if
/// there is one, and a function that runs it over a range and waits.
using LaunchHook = std::function<void(Launch, int line, const std::function<void(const Range &)> &run)>;

/// A kernel or a host script whose buffers are on the device. It can run any number of times from the same inputs.
/// Every function waits for the device to finish.
class LoadedLaunch
{
public:
    virtual ~LoadedLaunch() = default;

    virtual void setLaunchHook(LaunchHook hook) = 0;
    /// The clock that the times come from.
    virtual Clock clock() const = 0;

    /// Uploads the inputs, launches, and downloads the outputs.
    virtual Sample run() = 0;
    /// These three describe the last run(). The outputs are by argument, and null where the input is unchanged.
    virtual Timeline timeline() const = 0;
    virtual ScriptLog scriptLog() const = 0;
    virtual std::vector<BytesPtr> takeOutputs() = 0;
    /// What the last run() downloaded, in blocks that the next run() overwrites.
    virtual std::vector<BytesPtr> lendOutputs() const = 0;

    /// Tells time() which buffers it must restore. Until then, it restores them all.
    virtual void learnChanges(const std::vector<BytesPtr> &outputs) = 0;
    /// Whether time() empties the device's caches before it launches.
    virtual void setCold(bool isCold) = 0;
    /// Restores the inputs, and then times the launch alone.
    virtual LaunchTime time() = 0;
    /// Launches as time() does, but untimed and without emptying the caches.
    virtual void warmUp() = 0;

    /// A trace uploads once, and then launches for each round without restoring the buffers.
    virtual void upload() = 0;
    virtual void launch() = 0;

    /// Throws if a launch has written just outside a buffer, or the simulator has caught a fault.
    virtual void checkGuards() = 0;
    /// The failure that a memory fault at this address stands for, if it is near a buffer. This calls no driver, so
    /// another thread may use it while a launch is stuck in the fault.
    virtual std::optional<Outcome> explainFault(const void *address, std::string_view verb) const = 0;
};

} // namespace kernelpad
