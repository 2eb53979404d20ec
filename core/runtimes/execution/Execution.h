#pragma once

#include "core/runtimes/LoadedLaunch.h"
#include "core/runtimes/execution/CommandLog.h"

#include <map>
#include <set>

namespace kernelpad {

/// What the loaded launches of a device have in common. It is freed with the last of them.
struct LaunchResources
{
    std::map<std::string, std::weak_ptr<DeviceMemory>> memories; ///< By LaunchArgument::identity.
    std::unique_ptr<CacheFlusher> flusher;
};

/// What a single launch and a script have in common: their buffers, and the ways to run and time them.
class Execution : public LoadedLaunch
{
public:
    Execution(const Execution &) = delete;
    Execution &operator=(const Execution &) = delete;
    ~Execution() override = default;

    void setLaunchHook(LaunchHook hook) override { m_hook = std::move(hook); }
    Clock clock() const override { return m_device.clock(); }
    Sample run() override;
    Timeline timeline() const override { return m_timeline; }
    ScriptLog scriptLog() const override { return {}; }
    /// These are what the last run downloaded, and any other buffer that it changed, for example by casting `const`
    /// away.
    std::vector<BytesPtr> takeOutputs() override;
    std::vector<BytesPtr> lendOutputs() const override { return {m_outputs.begin(), m_outputs.end()}; }
    void learnChanges(const std::vector<BytesPtr> &) override {}
    void setCold(bool isCold) override;
    LaunchTime time() override { return timeFromInputs(m_isCold); }
    void warmUp() override { timeFromInputs(false); }
    void upload() override;
    void launch() override { perform(nullptr); }
    void checkGuards() override;
    std::optional<Outcome> explainFault(const void *address, std::string_view verb) const override;

protected:
    Execution(const DeviceQueue &device, Launch launch, std::shared_ptr<LaunchResources> shared);

    /// Runs the kernel or the script, and waits for it. `log` may be null.
    virtual LaunchTime perform(CommandLog *log) = 0;
    const DeviceQueue &device() const { return m_device; }
    const Launch &request() const { return m_launch; }
    const LaunchHook &launchHook() const { return m_hook; }
    /// The memory of each argument, or null if it has none. If perform() replaces one, the next run puts the original
    /// back.
    std::vector<std::shared_ptr<DeviceMemory>> &memories() { return m_memories; }

private:
    LaunchTime timeFromInputs(bool emptiesCaches);
    std::uint64_t uploadAll(CommandLog &log);
    std::uint64_t downloadAll(CommandLog &log);
    void allocateOutputs();
    bool hasRoom() const { return m_bytes < m_device.info().globalMemory / 4; }

    const DeviceQueue &m_device;
    Launch m_launch;
    std::shared_ptr<LaunchResources> m_shared;
    LaunchHook m_hook;
    bool m_isCold = false;
    std::vector<std::shared_ptr<DeviceMemory>> m_inputs;
    std::vector<std::shared_ptr<DeviceMemory>> m_memories;
    std::set<const DeviceMemory *> m_inherited; ///< Another launch has uploaded these, so the first run need not.
    std::vector<std::shared_ptr<Bytes>> m_outputs;
    std::uint64_t m_bytes = 0;
    Timeline m_timeline;
};

} // namespace kernelpad
