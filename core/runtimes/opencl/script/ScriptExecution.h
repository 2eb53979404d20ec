#pragma once

#include "core/runtimes/opencl/Execution.h"
#include "core/runtimes/opencl/Program.h"
#include "core/runtimes/opencl/script/OpenClScriptQueue.h"

namespace kernelpad {

/// A host script. Its time is the host's, from its first line until the device has finished.
class ScriptExecution : public Execution
{
public:
    ScriptExecution(const Device &device, const Program &program, Launch launch, SharedMemories &shared,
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
