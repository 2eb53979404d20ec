#pragma once

#include "core/runtimes/Runtime.h"
#include "core/runtimes/execution/Execution.h"

namespace kernelpad {

/// A session that loads its launches through a DeviceQueue.
class QueueSession : public DeviceSession
{
public:
    const DeviceInfo &info() const override { return queue().info(); }
    std::unique_ptr<LoadedLaunch> loadKernel(Launch launch) override;
    std::unique_ptr<LoadedLaunch> loadScript(Launch launch, ScriptInterpreter interpreter) override;

private:
    virtual const DeviceQueue &queue() const = 0;
    std::shared_ptr<LaunchResources> resources();

    std::weak_ptr<LaunchResources> m_resources;
};

} // namespace kernelpad
