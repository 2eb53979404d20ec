#include "core/runtimes/Runtime.h"

#include "core/base/System.h"
#include "core/languages/cuda/CudaLanguage.h"
#include "core/runtimes/cuda/CudaDriver.h"
#include "core/runtimes/cuda/CudaRuntime.h"
#include "core/runtimes/opencl/OpenClRuntime.h"

#include <algorithm>

// This is the only file outside a runtime's folder, apart from the installed library, that names a runtime.

namespace kernelpad {
namespace {

/// An NVIDIA GPU is listed once, by OpenCL. Each program then goes to the runtime of its language.
class TwoRuntimeSession : public DeviceSession
{
public:
    explicit TwoRuntimeSession(std::unique_ptr<DeviceSession> openCl)
        : m_openCl(std::move(openCl))
        , m_current(m_openCl.get())
    {}

    const DeviceInfo &info() const override { return m_openCl->info(); }
    Tracer *tracer() const override { return nullptr; }
    void warmUp() override { m_current->warmUp(); }

    CompilerOutput build(const std::string &source, const std::string &options, const Precompiled &precompiled) override
    {
        m_current = &sessionFor(options);
        return m_current->build(source, options, precompiled);
    }

    std::optional<std::map<std::string, std::string>> definedMacros(const std::vector<std::string> &names,
                                                                    const std::string &options) override
    {
        return sessionFor(options).definedMacros(names, options);
    }

    MachineCode machineCode(const std::string &kernel) override { return m_current->machineCode(kernel); }
    std::unique_ptr<LoadedLaunch> loadKernel(Launch launch) override
    {
        return m_current->loadKernel(std::move(launch));
    }

    std::unique_ptr<LoadedLaunch> loadScript(Launch launch, ScriptInterpreter interpreter) override
    {
        return m_current->loadScript(std::move(launch), std::move(interpreter));
    }

private:
    DeviceSession &sessionFor(const std::string &options)
    {
        if (isCuda(options) && !m_cuda)
            m_cuda = openForCuda(info());
        return isCuda(options) ? *m_cuda : *m_openCl;
    }

    std::unique_ptr<DeviceSession> m_openCl;
    std::unique_ptr<DeviceSession> m_cuda;
    DeviceSession *m_current;
};

/// An `.icd` file may name any library, so no other name rules OpenCL out.
const Runtime &runtimeFor(const std::string &driver)
{
    return driver == cuda::driverLibrary ? cudaRuntime() : openClRuntime();
}

} // namespace

std::vector<std::string> findAllDrivers()
{
    std::vector<std::string> drivers = openClRuntime().findDrivers();
    // Some machines, such as those under WSL, have CUDA and no OpenCL. Whoever names the drivers wants no others.
    const auto isNvidias = [](const std::string &driver) { return contains(driver, "nvidia-opencl"); };
    if (std::ranges::none_of(drivers, isNvidias) && environmentVariable("OCL_ICD_VENDORS").empty())
        std::ranges::copy(cudaRuntime().findDrivers(), std::back_inserter(drivers));
    return drivers;
}

std::vector<PlatformInfo> listPlatformsOf(const std::string &driver)
{
    return runtimeFor(driver).listPlatforms(driver);
}

std::unique_ptr<DeviceSession> openDevice(const DeviceAddress &address)
{
    std::unique_ptr<DeviceSession> session = runtimeFor(address.driver).open(address);
    if (session->info().hasCudaDriver && address.driver != cuda::driverLibrary)
        return std::make_unique<TwoRuntimeSession>(std::move(session));
    return session;
}

} // namespace kernelpad
