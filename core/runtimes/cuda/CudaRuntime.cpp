#include "core/runtimes/cuda/CudaRuntime.h"

#include "core/languages/cuda/CudaLanguage.h"
#include "core/runtimes/cuda/CudaQueue.h"
#include "core/runtimes/execution/QueueSession.h"

#include <dlfcn.h>

#include <algorithm>

namespace kernelpad {
namespace {

using namespace cuda;

std::vector<DeviceInfo> cudaDevices()
{
    driver().init(0);
    int count = 0;
    int version = 0;
    driver().deviceCount(&count);
    driver().version(&version);
    std::vector<DeviceInfo> devices;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        const auto attribute = [&](DeviceAttribute which) {
            return static_cast<std::uint32_t>(attributeOf(ordinal, which));
        };
        std::array<char, 256> name{};
        std::size_t bytes = 0;
        driver().deviceName(name.data(), name.size(), ordinal);
        driver().deviceMemory(&bytes, ordinal);
        const std::string release = format("{}.{}", version / 1000, version % 1000 / 10);
        devices.push_back(
            {.address = {.driver = driverLibrary, .device = static_cast<std::uint32_t>(ordinal)},
             .platform = "NVIDIA CUDA",
             .name = name.data(),
             .vendor = "NVIDIA Corporation",
             .version = "CUDA " + release,
             .languageVersion = "CUDA",
             .driverVersion = release,
             .type = DeviceType::Gpu,
             .computeUnits = attribute(DeviceAttribute::Multiprocessors),
             .clockMegahertz = attribute(DeviceAttribute::ClockKilohertz) / 1000,
             .globalMemory = bytes,
             .maxAllocation = bytes,
             .localMemory = attribute(DeviceAttribute::SharedBytesPerBlock),
             .constantMemory = attribute(DeviceAttribute::ConstantBytes),
             .maxGroupSize = attribute(DeviceAttribute::MaxThreadsPerBlock),
             .maxItemSizes = {attribute(DeviceAttribute::MaxBlockX), attribute(DeviceAttribute::MaxBlockY),
                              attribute(DeviceAttribute::MaxBlockZ)},
             .compilesToPtx = true,
             .hasCudaDriver = true});
    }
    return devices;
}

class CudaSession : public QueueSession
{
public:
    CudaSession(const DeviceInfo &info, int ordinal)
        : m_queue(info, ordinal)
    {}

    Tracer *tracer() const override { return nullptr; }

    void warmUp() override
    {
        attempt([&] {
            compileWithNvrtc({"__global__ void warmUp(float *x) { *x = sinf(*x); }", "", m_queue.architecture()});
        });
    }

    CompilerOutput build(const std::string &source, const std::string &options, const Precompiled &precompiled) override
    {
        m_queue.setModule(nullptr);
        if (!isCuda(options))
            fail(Status::Refused, "{} runs only CUDA here, because NVIDIA's OpenCL driver is not installed",
                 info().name);
        m_request = {source, options, m_queue.architecture()};
        for (const KernelInfo &kernel : precompiled.kernels) {
            addName(kernel.symbol);
            for (const ArgumentInfo &argument : kernel.arguments)
                addName(argument.declared == Declared::AsVariable ? "&" + argument.symbol : "");
        }
        NvrtcOutput output = compileWithNvrtc(m_request);
        if (output.binary.empty())
            return {i18n("errors in the source"), output.log};
        const auto module = std::make_shared<Module>(std::move(output));
        module->mayWaitForGrid = mentions(source, "this_grid");
        module->kernels = precompiled.kernels;
        for (KernelInfo &kernel : module->kernels) {
            if (kernel.obstacle.empty())
                addLimits(module->function(kernel.symbol), kernel);
        }
        m_queue.setModule(module);
        return {"", module->output.log, module->kernels};
    }

    std::optional<std::map<std::string, std::string>> definedMacros(const std::vector<std::string> &,
                                                                    const std::string &options) override
    {
        return cudaMacros(10 * m_queue.architecture(), options);
    }

    MachineCode machineCode(const std::string &kernel) override
    {
        for (const KernelInfo &info : m_queue.module() ? m_queue.module()->kernels : std::vector<KernelInfo>()) {
            if (info.name == kernel)
                return machineCodeOf({m_request.source, m_request.options, m_request.architecture, {info.symbol}});
        }
        return {};
    }

private:
    const DeviceQueue &queue() const override { return m_queue; }

    void addName(const std::string &name)
    {
        if (!name.empty() && std::ranges::count(m_request.names, name) == 0)
            m_request.names.push_back(name);
    }

    void addLimits(Handle function, KernelInfo &kernel) const
    {
        const auto attribute = [&](FunctionAttribute which) {
            int value = 0;
            driver().functionAttribute(&value, which, function);
            return value;
        };
        kernel.maxGroupSize = kernel.statedGroupSize = attribute(FunctionAttribute::MaxThreadsPerBlock);
        kernel.localMemory = attribute(FunctionAttribute::StaticSharedBytes);
        kernel.privateMemory = attribute(FunctionAttribute::LocalBytes);
        kernel.preferredMultiple = 32;
        kernel.localMemoryLimit = attributeOf(m_queue.ordinal(), DeviceAttribute::SharedBytesOnRequest);
    }

    CudaQueue m_queue;
    NvrtcRequest m_request;
};

class CudaRuntime : public Runtime
{
public:
    std::vector<std::string> findDrivers() const override
    {
        // Loading the library does not start the driver.
        void *library = ::dlopen(driverLibrary, RTLD_LAZY);
        return library ? std::vector<std::string>{driverLibrary} : std::vector<std::string>();
    }

    std::vector<PlatformInfo> listPlatforms(const std::string &library) const override
    {
        PlatformInfo platform{"NVIDIA CUDA", "CUDA", library};
        platform.problem = attempt([&] { platform.devices = cudaDevices(); }).message;
        return {platform};
    }

    std::unique_ptr<DeviceSession> open(const DeviceAddress &address) const override
    {
        const std::vector<DeviceInfo> devices = cudaDevices();
        if (address.device >= devices.size())
            fail(Status::NoDevice, "{} no longer offers the device", address.driver);
        return std::make_unique<CudaSession>(devices[address.device], address.device);
    }
};

} // namespace

const Runtime &cudaRuntime()
{
    static const CudaRuntime runtime;
    return runtime;
}

std::unique_ptr<DeviceSession> openForCuda(const DeviceInfo &device)
{
    // The two list alike unless CUDA_DEVICE_ORDER says otherwise.
    const std::vector<DeviceInfo> devices = cudaDevices();
    const std::size_t same = device.address.device;
    const auto found = same < devices.size() && devices[same].name == device.name
                           ? devices.begin() + static_cast<std::ptrdiff_t>(same)
                           : std::ranges::find(devices, device.name, &DeviceInfo::name);
    if (found == devices.end())
        fail(Status::NoDevice, "NVIDIA's driver does not offer {} for CUDA", device.name);
    return std::make_unique<CudaSession>(device, found - devices.begin());
}

} // namespace kernelpad
