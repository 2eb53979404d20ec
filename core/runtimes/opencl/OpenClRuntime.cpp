#include "core/runtimes/opencl/OpenClRuntime.h"

#include "core/languages/cuda/CudaLanguage.h"
#include "core/runtimes/execution/QueueSession.h"
#include "core/runtimes/opencl/Drivers.h"
#include "core/runtimes/opencl/MachineCode.h"
#include "core/runtimes/opencl/Macros.h"
#include "core/runtimes/opencl/OpenClQueue.h"

namespace kernelpad {

namespace {

class OpenClSession : public QueueSession
{
public:
    explicit OpenClSession(const DeviceAddress &address)
        : m_device(address)
    {}

    Tracer *tracer() const override { return m_device.tracer(); }

    void warmUp() override
    {
        translatingErrors([&] { warmUpCompiler(m_device); });
    }

    CompilerOutput build(const std::string &source, const std::string &options, const Precompiled &precompiled) override
    {
        translatingErrors([&] { m_program = Program::build(m_device, source, options, precompiled); });
        return {m_program.error, m_program.log, m_program.kernels, m_program.mendedSource};
    }

    std::optional<std::map<std::string, std::string>> definedMacros(const std::vector<std::string> &names,
                                                                    const std::string &options) override
    {
        return isCuda(options) ? cudaMacros(imitatedArchitecture, options)
                               : kernelpad::definedMacros(m_device, names, options);
    }

    MachineCode machineCode(const std::string &kernel) override
    {
        return translatingErrors([&] { return machineCodeOf(m_device, m_program, kernel); });
    }

private:
    const DeviceQueue &queue() const override { return m_queue; }

    Device m_device;
    Program m_program;
    OpenClQueue m_queue{m_device, m_program};
};

class OpenClRuntime : public Runtime
{
public:
    std::vector<std::string> findDrivers() const override { return kernelpad::findDrivers(); }

    std::vector<PlatformInfo> listPlatforms(const std::string &driver) const override
    {
        useOnlyDriver(driver);
        try {
            return translatingErrors([&] { return kernelpad::listPlatforms(driver); });
        } catch (const Error &) {
            requireLoadable(driver);
            throw;
        }
    }

    std::unique_ptr<DeviceSession> open(const DeviceAddress &address) const override
    {
        useOnlyDriver(address.driver);
        return translatingErrors([&] { return std::make_unique<OpenClSession>(address); });
    }
};

} // namespace

const Runtime &openClRuntime()
{
    static const OpenClRuntime runtime;
    return runtime;
}

} // namespace kernelpad
