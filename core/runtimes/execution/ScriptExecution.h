#pragma once

#include "core/runtimes/execution/DeviceScriptQueue.h"
#include "core/runtimes/execution/Execution.h"

namespace kernelpad {

/// A host script. Its time is the host's, from its first line until the device has finished.
class ScriptExecution : public Execution
{
public:
    ScriptExecution(const DeviceQueue &device, Launch launch, std::shared_ptr<LaunchResources> shared,
                    ScriptInterpreter interpreter);

    ScriptLog scriptLog() const override { return m_log; }
    Clock clock() const override { return Clock::Host; }
    void checkGuards() override;

private:
    LaunchTime perform(CommandLog *log) override;
    /// Runs the script again, and throws at the launch that damages a guard zone.
    void blameLaunch();

    ScriptInterpreter m_interpreter;
    std::vector<BoundKernel> m_kernels;
    ScriptLog m_log;
    bool m_checksEachLaunch;
};

} // namespace kernelpad
