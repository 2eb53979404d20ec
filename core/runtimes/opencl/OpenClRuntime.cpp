#include "core/runtimes/opencl/OpenClRuntime.h"

#include "core/runtimes/opencl/Drivers.h"
#include "core/runtimes/opencl/KernelExecution.h"
#include "core/runtimes/opencl/MachineCode.h"
#include "core/runtimes/opencl/Macros.h"
#include "core/runtimes/opencl/script/ScriptExecution.h"

namespace kernelpad {

namespace {

/// What the loaded launches of a device have in common. It is freed with the last of them.
struct LaunchResources
{
    SharedMemories memories;
    std::optional<CacheFlusher> flusher;
};

class OpenClLaunch : public LoadedLaunch
{
public:
    OpenClLaunch(const Device &device, std::shared_ptr<LaunchResources> resources, std::unique_ptr<Execution> execution)
        : m_device(device)
        , m_resources(std::move(resources))
        , m_execution(std::move(execution))
    {}

    void setLaunchHook(LaunchHook hook) override { m_execution->setLaunchHook(std::move(hook)); }
    Clock clock() const override { return m_execution->clock(); }
    Timeline timeline() const override { return m_execution->timeline(); }
    ScriptLog scriptLog() const override { return m_execution->scriptLog(); }
    void learnChanges(const std::vector<BytesPtr> &outputs) override { m_execution->learnChanges(outputs); }

    Sample run() override
    {
        return translatingErrors([&] { return m_execution->run(); });
    }

    std::vector<BytesPtr> takeOutputs() override
    {
        return translatingErrors([&] { return m_execution->takeOutputs(); });
    }

    void setCold(bool isCold) override
    {
        if (isCold && !m_resources->flusher)
            translatingErrors([&] { m_resources->flusher.emplace(m_device); });
        m_flusher = isCold ? &*m_resources->flusher : nullptr;
    }

    LaunchTime time() override
    {
        return translatingErrors([&] { return m_execution->time(m_flusher); });
    }

    void warmUp() override
    {
        translatingErrors([&] { m_execution->time(nullptr); });
    }

    void upload() override
    {
        translatingErrors([&] { m_execution->upload(); });
    }

    void launch() override
    {
        translatingErrors([&] { m_execution->launch(); });
    }

    void checkGuards() override
    {
        translatingErrors([&] { m_execution->checkGuards(); });
    }

    std::optional<Outcome> explainFault(const void *address, std::string_view verb) const override
    {
        return m_execution->explainFault(address, verb);
    }

private:
    const Device &m_device;
    std::shared_ptr<LaunchResources> m_resources;
    std::unique_ptr<Execution> m_execution;
    const CacheFlusher *m_flusher = nullptr;
};

class OpenClSession : public DeviceSession
{
public:
    explicit OpenClSession(const DeviceAddress &address)
        : m_device(address)
    {}

    const DeviceInfo &info() const override { return m_device.info(); }
    Tracer *tracer() const override { return m_device.tracer(); }

    void warmUp() override
    {
        translatingErrors([&] { warmUpCompiler(m_device); });
    }

    CompilerOutput build(const std::string &source, const std::string &options) override
    {
        translatingErrors([&] { m_program = Program::build(m_device, source, options); });
        return {m_program.error, m_program.log, m_program.kernels, m_program.workaround};
    }

    std::optional<std::map<std::string, std::string>> definedMacros(const std::vector<std::string> &names,
                                                                    const std::string &options) override
    {
        return kernelpad::definedMacros(m_device, names, options);
    }

    MachineCode machineCode(const std::string &kernel) override
    {
        return translatingErrors([&] { return machineCodeOf(m_device, m_program, kernel); });
    }

    std::unique_ptr<LoadedLaunch> loadKernel(Launch launch) override
    {
        return load([&](SharedMemories &shared) {
            return std::make_unique<KernelExecution>(m_device, m_program, std::move(launch), shared);
        });
    }

    std::unique_ptr<LoadedLaunch> loadScript(Launch launch, ScriptInterpreter interpreter) override
    {
        return load([&](SharedMemories &shared) {
            return std::make_unique<ScriptExecution>(m_device, m_program, std::move(launch), shared,
                                                     std::move(interpreter));
        });
    }

private:
    std::unique_ptr<LoadedLaunch> load(const std::function<std::unique_ptr<Execution>(SharedMemories &)> &make)
    {
        std::shared_ptr<LaunchResources> resources = m_resources.lock();
        if (!resources)
            m_resources = resources = std::make_shared<LaunchResources>();
        std::erase_if(resources->memories, [](const auto &entry) { return entry.second.expired(); });
        return std::make_unique<OpenClLaunch>(m_device, resources,
                                              translatingErrors([&] { return make(resources->memories); }));
    }

    Device m_device;
    Program m_program;
    std::weak_ptr<LaunchResources> m_resources;
};

class OpenClRuntime : public Runtime
{
public:
    std::vector<std::string> findDrivers() const override { return kernelpad::findDrivers(); }

    std::vector<PlatformInfo> listPlatforms(const std::string &driver) const override
    {
        useOnlyDriver(driver);
        return translatingErrors([&] { return kernelpad::listPlatforms(driver); });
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
