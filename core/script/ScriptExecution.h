#pragma once

#include "core/device/Execution.h"
#include "core/device/Program.h"
#include "core/script/ScriptQueue.h"

namespace kernelpad {

/// A host script. Its time is the host's, from its first line until the device has finished.
class ScriptExecution : public Execution
{
public:
    ScriptExecution(const Device &device, const Program &program, Launch launch, SharedMemories &shared);

    ScriptLog scriptLog() const override { return m_log; }
    Clock clock() const override { return Clock::Host; }
    /// Runs the script again to tell which launch did the damage.
    void checkGuards() override;

private:
    LaunchTime perform(CommandLog *log) override;

    std::vector<script::BoundKernel> m_kernels;
    ScriptLog m_log;
    bool m_checksEachLaunch;
};

} // namespace kernelpad
