#include "core/runtimes/cuda/CudaQueue.h"

#include "core/base/System.h"
#include "core/runtimes/cuda/CudaKernel.h"
#include "core/runtimes/cuda/CudaMemory.h"

#include <cmath>

namespace kernelpad::cuda {
namespace {

std::shared_ptr<void> newEvent()
{
    Handle event = nullptr;
    driver().createEvent(&event, 0);
    return {event, driver().destroyEvent.pointer};
}

std::uint64_t nanosecondsBetween(const std::shared_ptr<void> &first, const std::shared_ptr<void> &second)
{
    float milliseconds = 0;
    driver().millisecondsBetween(&milliseconds, first.get(), second.get());
    return std::llround(1e6 * milliseconds);
}

/// Keeps the GPU busy for about 30 µs.
constexpr auto delayPtx = R"(.version 6.0
.target sm_50
.address_size 64
.visible .entry delay()
{
    .reg .u32 start, passed;
    .reg .pred waits;
    mov.u32 start, %clock;
again:
    mov.u32 passed, %clock;
    sub.u32 passed, passed, start;
    setp.lt.u32 waits, passed, 50000;
    @waits bra again;
    ret;
})";

class CudaFlusher : public CacheFlusher
{
public:
    explicit CudaFlusher(const CudaQueue &queue)
        : m_bytes(std::max<std::size_t>(256 << 20,
                                        std::size_t{4} * attributeOf(queue.ordinal(), DeviceAttribute::CacheBytes)))
        , m_module(compileWithNvrtc({source, "", queue.architecture(), {"&flush"}}))
        , m_buffer(m_bytes, false)
    {
        driver().fill32(m_buffer.address(), 1, m_bytes / 4, nullptr);
    }

    void enqueue() const override
    {
        constexpr unsigned block = 256;
        Address address = m_buffer.address();
        void *argument = &address;
        driver().launch(m_module.function("&flush"), m_bytes / 32 / block, 1, 1, block, 1, 1, 0, nullptr, &argument,
                        nullptr);
    }

private:
    static constexpr auto source = "__global__ void flush(unsigned *data) {\n"
                                   "    unsigned *mine = data + 8 * (blockIdx.x * blockDim.x + threadIdx.x);\n"
                                   "    if (*mine == 0) *mine = 1;\n"
                                   "}\n";

    std::size_t m_bytes;
    Module m_module;
    Allocation m_buffer;
};

} // namespace

Module::Module(NvrtcOutput built)
    : output(std::move(built))
{
    driver().loadModule(&handle, output.binary.data());
}

Module::~Module()
{
    driver().unloadModule.pointer(handle);
}

Handle Module::function(const std::string &name) const
{
    Handle found = nullptr;
    driver().findFunction(&found, handle, output.symbols.contains(name) ? output.symbols.at(name).c_str() : "");
    return found;
}

class CudaQueue::Event : public DeviceEvent
{
public:
    Event(const CudaQueue &queue, const std::function<void()> &enqueue)
        : m_start(newEvent())
        , m_end(newEvent())
        , m_queued(hostNanoseconds())
    {
        driver().recordEvent(m_start.get(), nullptr);
        enqueue();
        driver().recordEvent(m_end.get(), nullptr);
        if (!queue.m_origin)
            std::tie(queue.m_origin, queue.m_originTime) = std::pair(m_start, m_queued);
        std::tie(m_origin, m_originTime) = std::pair(queue.m_origin, queue.m_originTime);
    }

    void wait() const override { driver().awaitEvent(m_end.get()); }

    void readTimes(Command &command) const override
    {
        command.start = m_originTime + (m_origin == m_start ? 0 : nanosecondsBetween(m_origin, m_start));
        command.end = command.start + nanosecondsBetween(m_start, m_end);
        command.queued = command.submitted = std::min(m_queued, command.start);
    }

private:
    std::shared_ptr<void> m_start;
    std::shared_ptr<void> m_end;
    std::uint64_t m_queued;
    std::shared_ptr<void> m_origin;
    std::uint64_t m_originTime = 0;
};

CudaQueue::CudaQueue(DeviceInfo info, int ordinal)
    : m_info(std::move(info))
    , m_ordinal(ordinal)
{
    Handle context = nullptr;
    driver().retainContext(&context, ordinal);
    driver().setContext(context);
}

int CudaQueue::architecture() const
{
    return 10 * attributeOf(m_ordinal, DeviceAttribute::MajorVersion)
           + attributeOf(m_ordinal, DeviceAttribute::MinorVersion);
}

void CudaQueue::enqueueTimed(EventSlot slot, const std::function<void()> &enqueue) const
{
    if (slot)
        *slot = std::make_unique<Event>(*this, enqueue);
    else
        enqueue();
}

void CudaQueue::keepBusyIfIdle() const
{
    if (m_origin)
        return;
    if (!m_delay)
        m_delay.emplace(NvrtcOutput{.binary = delayPtx, .symbols = {{"delay", "delay"}}});
    driver().launch(m_delay->function("delay"), 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
}

void CudaQueue::finish() const
{
    driver().synchronize();
    m_origin.reset();
}

std::shared_ptr<DeviceMemory> CudaQueue::allocate(const LaunchArgument &argument, std::size_t salt) const
{
    try {
        return std::make_shared<CudaMemory>(*this, argument, salt);
    } catch (const Error &error) {
        throw error.aboutArgument(argument.name);
    }
}

std::unique_ptr<DeviceKernel> CudaQueue::createKernel(const std::string &name) const
{
    if (!m_module)
        fail(Status::Crashed, "the worker has no program");
    return std::make_unique<CudaKernel>(*this, name);
}

std::unique_ptr<CacheFlusher> CudaQueue::createFlusher() const
{
    return std::make_unique<CudaFlusher>(*this);
}

} // namespace kernelpad::cuda
