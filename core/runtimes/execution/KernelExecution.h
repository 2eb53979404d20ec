#pragma once

#include "core/runtimes/execution/Execution.h"

namespace kernelpad {

/// A single launch.
class KernelExecution : public Execution
{
public:
    KernelExecution(const DeviceQueue &device, Launch launch, std::shared_ptr<LaunchResources> shared);

    /// Until this is called with a run's outputs, time() assumes that the kernel changes every buffer.
    void learnChanges(const std::vector<BytesPtr> &outputs) override;

private:
    LaunchTime perform(CommandLog *log) override;

    std::vector<bool> m_changes;
    std::unique_ptr<DeviceKernel> m_kernel;
};

} // namespace kernelpad
