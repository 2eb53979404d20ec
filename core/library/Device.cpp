// Devices, and memory on them.

#include "core/library/State.h"
#include "core/model/DeviceChoice.h"
#include "core/runtimes/opencl/KnownDrivers.h"

#include <bit>

namespace kernelpad::compute {

using detail::guarded;

namespace {

cl::Device deviceNamed(const std::string &wanted)
{
    std::vector<PlatformInfo> platforms;
    attempt([&] { platforms = listPlatforms({}); }); // With no driver at all, the choice says what to install.
    for (PlatformInfo &platform : platforms) {
        for (DeviceInfo &device : platform.devices) {
            device.id = format("{}:{}", device.address.platform, device.address.device);
            device.address.driver = shortNameOf(platform);
        }
    }
    return deviceAt(chooseDevice(platforms, wanted).address);
}

cl::CommandQueue withTimes(const cl::CommandQueue &queue)
{
    const cl_command_queue_properties properties = queue.getInfo<CL_QUEUE_PROPERTIES>();
    return properties == CL_QUEUE_PROFILING_ENABLE
               ? queue
               : cl::CommandQueue(queue.getInfo<CL_QUEUE_CONTEXT>(), queue.getInfo<CL_QUEUE_DEVICE>(),
                                  CL_QUEUE_PROFILING_ENABLE);
}

void checkSize(const Device &device, std::size_t bytes)
{
    if (const std::uint64_t most = device.state().device.info().maxAllocation; bytes > most)
        fail(Status::Refused, "{} is too large: one buffer on this device can have at most {}",
             formatBytes(double(bytes)), formatBytes(double(most)));
}

} // namespace

Device::Device(const std::string &wanted)
    : Device(guarded([&] { return deviceNamed(wanted); }))
{}

Device::Device(const cl::Device &native)
    : Device(guarded([&] { return cl::CommandQueue(cl::Context(native), native, CL_QUEUE_PROFILING_ENABLE); }))
{}

Device::Device(const cl::CommandQueue &native)
    : m_state(guarded([&] { return std::make_shared<detail::DeviceState>(withTimes(native)); }))
{}

const std::string &Device::name() const
{
    return m_state->device.info().name;
}

const cl::Device &Device::native() const
{
    return m_state->device.handle();
}

const cl::Context &Device::context() const
{
    return m_state->device.context();
}

const cl::CommandQueue &Device::queue() const
{
    return m_state->device.queue();
}

namespace detail {

Memory::Memory(Device device, std::size_t bytes, const void *contents)
    : m_device(std::move(device))
    , m_bytes(bytes)
{
    guarded([&] {
        checkSize(m_device, bytes);
        if (bytes > 0)
            m_native = cl::Buffer(m_device.context(), CL_MEM_READ_WRITE, bytes);
    });
    if (const char zero = 0; contents)
        write(0, bytes, contents);
    else
        fill(&zero, 1);
}

Memory::Memory(Device device, const cl::Buffer &native)
    : m_device(std::move(device))
    , m_native(native)
    , m_bytes(guarded([&] { return native.getInfo<CL_MEM_SIZE>(); }))
{
    if (guarded([&] { return native.getInfo<CL_MEM_CONTEXT>()() != m_device.context()(); }))
        throw Error("the buffer belongs to another context than the device's");
}

void Memory::read(std::size_t offset, std::size_t bytes, void *to) const
{
    if (bytes > 0)
        guarded([&] { m_device.queue().enqueueReadBuffer(m_native, CL_TRUE, offset, bytes, to); });
}

void Memory::write(std::size_t offset, std::size_t bytes, const void *from)
{
    // A blocking write may return before another queue can see it.
    if (bytes > 0) {
        guarded([&] {
            m_device.queue().enqueueWriteBuffer(m_native, CL_FALSE, offset, bytes, from);
            m_device.queue().finish();
        });
    }
}

void Memory::fill(const void *element, std::size_t size)
{
    constexpr std::size_t longestPattern = 128;
    const std::size_t bytes = m_bytes / size * size;
    if (bytes > 0 && std::has_single_bit(size) && size <= longestPattern) {
        guarded([&] {
            if (const cl_int status =
                    ::clEnqueueFillBuffer(m_device.queue()(), m_native(), element, size, 0, bytes, 0, nullptr, nullptr);
                status != CL_SUCCESS)
                throw cl::Error(status, "clEnqueueFillBuffer");
            m_device.queue().finish();
        });
        return;
    }
    std::string all;
    while (all.size() < bytes)
        all.append(static_cast<const char *>(element), size);
    write(0, bytes, all.data());
}

void Memory::copyFrom(const Memory &other)
{
    guarded([&] {
        if (other.m_bytes > m_bytes)
            fail(Status::BadInput, "an array of {} cannot be copied to one of {}", formatCount(other.m_bytes, "byte"),
                 formatCount(m_bytes));
        if (other.m_bytes > 0 && other.m_native() != m_native())
            m_device.queue().enqueueCopyBuffer(other.m_native, m_native, 0, 0, other.m_bytes);
        m_device.queue().finish();
    });
}

void Memory::resize(std::size_t bytes)
{
    Memory resized(m_device, bytes, nullptr);
    Memory kept = *this;
    kept.m_bytes = std::min(m_bytes, bytes);
    resized.copyFrom(kept);
    *this = resized;
}

void *allocateShared(const Device &device, std::size_t bytes)
{
    // Drivers use the host's memory as it is only if it is made of whole pages.
    constexpr std::size_t page = 4096;
    return guarded([&] {
        checkSize(device, bytes);
        const std::size_t size = (std::max<std::size_t>(bytes, 1) + page - 1) / page * page;
        std::unique_ptr<void, void (*)(void *)> memory(std::aligned_alloc(page, size), std::free);
        if (!memory)
            throw std::bad_alloc();
        const cl::Buffer buffer(device.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, memory.get());
        device.queue().enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size);
        const std::scoped_lock lock(device.state().mutex);
        device.state().shared[memory.get()] = buffer;
        return memory.release();
    });
}

void freeShared(const Device &device, void *address) noexcept
{
    const std::scoped_lock lock(device.state().mutex);
    if (const auto entry = device.state().shared.extract(address)) {
        ::clEnqueueUnmapMemObject(device.queue()(), entry.mapped()(), address, 0, nullptr, nullptr);
        ::clFinish(device.queue()());
    }
    std::free(address);
}

} // namespace detail
} // namespace kernelpad::compute
