#pragma once

#include "core/runtimes/execution/DeviceQueue.h"
#include "core/runtimes/opencl/Device.h"

namespace kernelpad {

class OpenClEvent final : public DeviceEvent
{
public:
    OpenClEvent(cl::Event event, Clock clock)
        : m_event(std::move(event))
        , m_clock(clock)
    {}

    void wait() const override;
    void readTimes(Command &command) const override;

private:
    cl::Event m_event;
    Clock m_clock;
};

/// Calls `enqueue` with a place for OpenCL's event if the slot wants one, and throws an Error in place of OpenCL's own
/// exception.
template<typename Enqueue>
void enqueueWith(const Device &device, EventSlot slot, const Enqueue &enqueue)
{
    cl::Event event;
    translatingErrors([&] { enqueue(slot ? &event : nullptr); });
    if (slot)
        *slot = std::make_unique<OpenClEvent>(std::move(event), device.clock());
}

} // namespace kernelpad
