#include "core/runtimes/opencl/OpenClQueue.h"

#include "core/runtimes/opencl/Launching.h"
#include "core/runtimes/opencl/OpenClEvent.h"
#include "core/runtimes/opencl/OpenClMemory.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::size_t mebibyte = 1 << 20;
constexpr std::size_t bytesPerItem = 32;

constexpr auto flushSource = "kernel void kernelpad_flush(global uint *data) {\n"
                             "    global uint *mine = data + 8 * get_global_id(0);\n"
                             "    if (*mine == 0) *mine = 1;\n"
                             "}\n";

std::size_t bytesToRead(const Device &device)
{
    // The H100 states 4 MB for a cache of 50 MB, so the stated size can only raise a generous one.
    const DeviceInfo &info = device.info();
    const std::uint64_t generous = (info.type < DeviceType::Cpu    ? 256
                                    : info.type == DeviceType::Cpu ? 64
                                                                   : 1)
                                   * mebibyte;
    const std::uint64_t stated = device.handle().getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
    return std::min({std::max(generous, 4 * stated), info.maxAllocation, info.globalMemory / 4}) / mebibyte * mebibyte;
}

class OpenClFlusher : public CacheFlusher
{
public:
    explicit OpenClFlusher(const Device &device)
        : m_device(device)
        , m_bytes(bytesToRead(device))
        , m_buffer(device.context(), CL_MEM_READ_WRITE, m_bytes)
    {
        const cl::Program program(device.context(), flushSource);
        program.build();
        m_kernel = cl::Kernel(program, "kernelpad_flush");
        m_kernel.setArg(0, m_buffer);
        device.queue().enqueueFillBuffer(m_buffer, cl_uint{1}, 0, m_bytes); // Untouched pages would all be one page.
    }

    void enqueue() const override
    {
        translatingErrors([&] {
            m_device.queue().enqueueNDRangeKernel(m_kernel, cl::NullRange, cl::NDRange(m_bytes / bytesPerItem));
        });
    }

private:
    const Device &m_device;
    std::size_t m_bytes;
    cl::Buffer m_buffer;
    cl::Kernel m_kernel;
};

class OpenClKernel : public DeviceKernel
{
public:
    OpenClKernel(const Device &device, cl::Kernel kernel)
        : m_device(device)
        , m_kernel(std::move(kernel))
    {}

    void setArgument(std::size_t index, const KernelArgument &argument) override
    {
        translatingErrors([&] {
            switch (argument.binding) {
            case Binding::Value: m_kernel.setArg(index, argument.value.size(), argument.value.data()); break;
            case Binding::Buffer:
            case Binding::Alias:
                m_kernel.setArg(index, static_cast<const OpenClMemory &>(*argument.memory).handle());
                break;
            case Binding::Local: m_kernel.setArg(index, cl::Local(argument.localBytes)); break;
            case Binding::Null: m_kernel.setArg(index, cl::Buffer()); break;
            case Binding::Sampler:
                m_kernel.setArg(index, m_samplers[index] = makeSampler(m_device, argument.sampler));
                break;
            }
        });
    }

    void enqueue(const Range &range, EventSlot event) override
    {
        enqueueWith(m_device, event,
                    [&](cl::Event *queued) { enqueueRange(m_device, m_device.queue(), m_kernel, range, queued); });
    }

private:
    const Device &m_device;
    std::map<std::size_t, cl::Sampler> m_samplers;
    cl::Kernel m_kernel;
};

} // namespace

void OpenClQueue::finish() const
{
    translatingErrors([&] { m_device.queue().finish(); });
}

std::shared_ptr<DeviceMemory> OpenClQueue::allocate(const LaunchArgument &argument, std::size_t salt) const
{
    try {
        return std::make_shared<OpenClMemory>(m_device, argument, salt);
    } catch (const cl::Error &error) {
        throw toError(error).aboutArgument(argument.name);
    }
}

std::unique_ptr<DeviceKernel> OpenClQueue::createKernel(const std::string &name) const
{
    return translatingErrors([&] { return std::make_unique<OpenClKernel>(m_device, m_program.createKernel(name)); });
}

std::unique_ptr<CacheFlusher> OpenClQueue::createFlusher() const
{
    return translatingErrors([&] { return std::make_unique<OpenClFlusher>(m_device); });
}

void OpenClQueue::checkFaults(std::span<const std::shared_ptr<DeviceMemory>> memories) const
{
    const auto fault = m_device.simulatorLog() ? m_device.simulatorLog()->firstFault() : std::nullopt;
    if (!fault)
        return;
    for (const auto &memory : memories) {
        const GuardedBuffer *buffer =
            memory && fault->address ? static_cast<const OpenClMemory &>(*memory).guards() : nullptr;
        if (!buffer)
            continue;
        if (const auto offset =
                translatingErrors([&] { return SimulatorLog::offsetIn(m_device, buffer->handle(), *fault->address); }))
            throw Error(buffer->describe(*offset, fault->verb));
    }
    fail(Status::Crashed, "the simulator caught a fault in the kernel: {}", fault->message);
}

} // namespace kernelpad
