#pragma once

#include "core/runtimes/opencl/Execution.h"
#include "core/runtimes/opencl/Program.h"

namespace kernelpad {

/// A single launch.
class KernelExecution : public Execution
{
public:
    KernelExecution(const Device &device, const Program &program, Launch launch, SharedMemories &shared);

    /// Until this is called with a run's outputs, time() assumes that the kernel changes every buffer.
    void learnChanges(const std::vector<BytesPtr> &outputs) override;

private:
    LaunchTime perform(CommandLog *log) override;
    void setArgument(cl_uint index, const LaunchArgument &argument);

    std::vector<bool> m_changes;
    std::vector<cl::Sampler> m_samplers;
    cl::Kernel m_kernel;
};

} // namespace kernelpad
