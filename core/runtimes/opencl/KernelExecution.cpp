#include "core/runtimes/opencl/KernelExecution.h"

#include "core/runtimes/opencl/Launching.h"

#include <cstring>

namespace kernelpad {

KernelExecution::KernelExecution(const Device &device, const Program &program, Launch launch, SharedMemories &shared)
    : Execution(device, std::move(launch), shared)
    , m_changes(request().arguments.size(), true)
    , m_kernel(program.createKernel(request().kernel))
{
    forEachArgument(std::bind_front(&KernelExecution::setArgument, this));
}

void KernelExecution::setArgument(cl_uint index, const LaunchArgument &argument)
{
    const std::size_t owner = argument.binding == Binding::Alias ? argument.aliasOf : index;
    switch (argument.binding) {
    case Binding::Value: m_kernel.setArg(index, argument.bytes->size(), argument.bytes->data()); break;
    case Binding::Buffer:
    case Binding::Alias: m_kernel.setArg(index, memories().at(owner)->handle()); break;
    case Binding::Local: m_kernel.setArg(index, cl::Local(argument.localBytes)); break;
    case Binding::Null: m_kernel.setArg(index, cl::Buffer()); break;
    case Binding::Sampler:
        m_kernel.setArg(index, m_samplers.emplace_back(makeSampler(device(), argument.sampler)));
        break;
    }
}

LaunchTime KernelExecution::perform(CommandLog *log)
{
    for (std::size_t index = 0; index < memories().size(); ++index) {
        if (memories()[index] && m_changes[index])
            memories()[index]->markChanged();
    }
    const auto enqueue = [this](cl::Event &event) {
        enqueueRange(device(), device().queue(), m_kernel, request().range, &event);
    };
    LaunchTime launch{.at = hostNanoseconds()};
    if (launchHook()) {
        launchHook()(request(), 0, [this](const Range &range) {
            enqueueRange(device(), device().queue(), m_kernel, range, nullptr);
            device().queue().finish();
        });
        return launch;
    }
    if (log) {
        log->record({Command::Kind::Kernel, request().kernel}, enqueue);
        launch.device = launch.host = log->settle();
        return launch;
    }
    cl::Event event;
    enqueue(event);
    device().queue().finish();
    launch.host = hostNanoseconds() - launch.at;
    checkStatus(event);
    if (device().clock() == Clock::Device)
        launch.device =
            event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    return launch;
}

void KernelExecution::learnChanges(const std::vector<BytesPtr> &outputs)
{
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const BytesPtr &output = outputs[index];
        m_changes[index] =
            output && std::memcmp(output->data(), request().arguments[index].bytes->data(), output->size()) != 0;
    }
}

} // namespace kernelpad
