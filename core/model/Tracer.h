#pragma once

#include "core/model/Trace.h"

namespace kernelpad {

/// The worker's end of the plugin. A trace is any number of launches of one kernel on the same buffers, each of which
/// simulates only the groups that it was told to. All calls come between launches, from one thread.
class Tracer
{
public:
    virtual ~Tracer() = default;

    /// Whether Oclgrind has loaded the plugin. If loading fails, Oclgrind runs on without it.
    virtual bool isAttached() const = 0;
    /// Forgets any earlier trace.
    virtual void begin(const Launch &launch, const TraceOptions &options) = 0;
    /// Sets the groups that the next launch simulates.
    virtual void order(const TraceOrder &order) = 0;
    /// Returns what the last launch did.
    virtual TraceRound collect() = 0;
};

/// The file name of the plugin, which lies beside the worker, and the name of its function that returns its one Tracer.
constexpr auto tracerLibrary = "libkernelpad-tracer.so";
constexpr auto tracerEntry = "kernelpadTracer";

} // namespace kernelpad
