// Where the worker calls in.

#include "core/base/Outcome.h"
#include "core/helpers/simulator/LaunchTrace.h"
#include "core/model/Tracer.h"

namespace kernelpad::tracer {

namespace {

class PluginTracer : public Tracer
{
public:
    bool isAttached() const override { return pluginState().isAttached; }
    void begin(const Launch &launch, const TraceOptions &options) override
    {
        pluginState().trace.emplace(launch, options);
    }
    void order(const TraceOrder &order) override { trace().order(order); }
    TraceRound collect() override { return trace().endRound(); }

private:
    static LaunchTrace &trace()
    {
        if (!pluginState().trace)
            fail(Status::Crashed, "no trace has begun");
        return *pluginState().trace;
    }
};

} // namespace

PluginState &pluginState()
{
    static PluginState state;
    return state;
}

} // namespace kernelpad::tracer

extern "C" __attribute__((visibility("default"))) kernelpad::Tracer *kernelpadTracer()
{
    static kernelpad::tracer::PluginTracer tracer;
    return &tracer;
}
