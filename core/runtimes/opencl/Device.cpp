#include "core/runtimes/opencl/Device.h"

#include "core/runtimes/opencl/KnownDrivers.h"

#include <thread>

namespace kernelpad {
namespace {

std::vector<cl::Platform> loadedPlatforms()
{
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    return platforms;
}

std::vector<cl::Device> devicesOf(const cl::Platform &platform)
{
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    return devices;
}

DeviceType typeOf(const cl::Device &device)
{
    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    return type & CL_DEVICE_TYPE_GPU   ? DeviceType::Gpu
           : type & CL_DEVICE_TYPE_CPU ? DeviceType::Cpu
                                       : DeviceType::Accelerator;
}

DeviceInfo describeDevice(const cl::Platform &platform, const cl::Device &device, const DeviceAddress &address)
{
    DeviceInfo info{address};
    info.platform = cleaned(platform.getInfo<CL_PLATFORM_NAME>());
    info.name = cleaned(device.getInfo<CL_DEVICE_NAME>());
    info.vendor = cleaned(device.getInfo<CL_DEVICE_VENDOR>());
    info.version = cleaned(device.getInfo<CL_DEVICE_VERSION>());
    info.languageVersion = cleaned(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>());
    info.driverVersion = cleaned(device.getInfo<CL_DRIVER_VERSION>());
    info.type = typeOf(device);
    info.vectorWidth = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>();
    info.computeUnits = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    info.clockMegahertz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>();
    info.addressBits = device.getInfo<CL_DEVICE_ADDRESS_BITS>();
    info.globalMemory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
    info.maxAllocation = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    info.localMemory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    info.constantMemory = device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>();
    info.maxGroupSize = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    const auto itemSizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    info.maxItemSizes.assign(itemSizes.begin(), itemSizes.end());
    info.sharesHostMemory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>();
    info.hasImages = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>();
    if (info.hasImages) {
        info.maxImage2d = {device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>(),
                           device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>()};
        info.maxImage3d = {device.getInfo<CL_DEVICE_IMAGE3D_MAX_DEPTH>(),
                           device.getInfo<CL_DEVICE_IMAGE3D_MAX_HEIGHT>(),
                           device.getInfo<CL_DEVICE_IMAGE3D_MAX_WIDTH>()};
        // OpenCL 1.1 has no such query, and the size then stays 0.
        ::clGetDeviceInfo(device(), CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, sizeof info.maxBufferImage, &info.maxBufferImage,
                          nullptr);
    }
    info.extensions = splitWords(cleaned(device.getInfo<CL_DEVICE_EXTENSIONS>()));
    addDriverKnowledge(info);
    return info;
}

/// Rusticl 22.3 makes its timestamps up, and those of Apple silicon are reported to run 42 times off. The time between
/// two commands on the device's clock must lie within what the host saw around them.
Clock trustedClock(const cl::Context &context, const cl::CommandQueue &queue)
{
    struct Moment
    {
        double hostBefore;
        double hostAfter;
        cl_ulong device;
    };
    const cl::Buffer buffer(context, CL_MEM_READ_WRITE, sizeof(cl_int));
    const auto moment = [&] {
        const cl_int value = 0;
        cl::Event event;
        const auto before = double(hostNanoseconds());
        queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, sizeof value, &value, nullptr, &event);
        queue.finish();
        return Moment{before, double(hostNanoseconds()), event.getProfilingInfo<CL_PROFILING_COMMAND_END>()};
    };
    try {
        moment();
        const Moment first = moment();
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        const Moment second = moment();
        const auto elapsed = double(second.device - first.device);
        const bool keepsPace = elapsed > 0.8 * (second.hostBefore - first.hostAfter)
                               && elapsed < 1.25 * (second.hostAfter - first.hostBefore);
        return keepsPace ? Clock::Device : Clock::Host;
    } catch (const cl::Error &) {
        return Clock::Host;
    }
}

} // namespace

std::vector<PlatformInfo> listPlatforms(const std::string &driver)
{
    std::vector<PlatformInfo> result;
    for (const cl::Platform &platform : loadedPlatforms()) {
        PlatformInfo info{cleaned(platform.getInfo<CL_PLATFORM_NAME>()),
                          cleaned(platform.getInfo<CL_PLATFORM_VERSION>()), driver};
        try {
            DeviceAddress address{driver, static_cast<std::uint32_t>(result.size())};
            for (const cl::Device &device : devicesOf(platform)) {
                info.devices.push_back(describeDevice(platform, device, address));
                ++address.device;
            }
        } catch (const cl::Error &error) {
            info.problem = toError(error).what();
        }
        if (info.devices.empty() && info.problem.empty()) {
            info.problem = i18n("the driver found no device that it can use");
            if (const std::string_view advice = howToEnableDevices(info); !advice.empty())
                info.problem += format("; {}", advice);
        }
        result.push_back(std::move(info));
    }
    return result;
}

cl::Device deviceAt(const DeviceAddress &address)
{
    const auto platforms = loadedPlatforms();
    const auto devices =
        address.platform < platforms.size() ? devicesOf(platforms[address.platform]) : std::vector<cl::Device>();
    if (address.device >= devices.size())
        fail(Status::NoDevice, "{} no longer offers the device", address.driver);
    return devices[address.device];
}

Device::Device(const cl::CommandQueue &queue)
    : m_device(queue.getInfo<CL_QUEUE_DEVICE>())
    , m_context(queue.getInfo<CL_QUEUE_CONTEXT>())
    , m_queue(queue)
    , m_info(describeDevice(cl::Platform(m_device.getInfo<CL_DEVICE_PLATFORM>()), m_device, {}))
    , m_clock(trustedClock(m_context, m_queue))
{}

Device::Device(const DeviceAddress &address)
    : m_tracer(address.isTraced ? &loadTracer() : nullptr)
    , m_device(deviceAt(address))
    , m_info(describeDevice(cl::Platform(m_device.getInfo<CL_DEVICE_PLATFORM>()), m_device, address))
{
    if (m_info.type == DeviceType::Simulator)
        mendSimulator();
    if (m_info.type == DeviceType::Simulator && !m_tracer)
        m_log.emplace();
    m_context = cl::Context(m_device);
    if (m_tracer)
        beginTracing(*m_tracer);
    m_queue = cl::CommandQueue(m_context, m_device, CL_QUEUE_PROFILING_ENABLE);
    m_clock = m_tracer ? Clock::Host : trustedClock(m_context, m_queue);
}

} // namespace kernelpad
