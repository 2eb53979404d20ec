#include "core/runtimes/execution/KernelExecution.h"

#include "core/base/System.h"

#include <cstring>

namespace kernelpad {

KernelExecution::KernelExecution(const DeviceQueue &device, Launch launch, std::shared_ptr<LaunchResources> shared)
    : Execution(device, std::move(launch), std::move(shared))
    , m_changes(request().arguments.size(), true)
    , m_kernel(device.createKernel(request().kernel))
{
    for (std::size_t index = 0; index < m_changes.size(); ++index) {
        const LaunchArgument &argument = request().arguments[index];
        const std::size_t owner = argument.binding == Binding::Alias ? argument.aliasOf : index;
        try {
            m_kernel->setArgument(
                index, {argument.binding,
                        argument.binding == Binding::Value ? argument.bytes->span() : std::span<const std::byte>(),
                        memories().at(owner).get(), argument.localBytes, argument.sampler});
        } catch (const Error &error) {
            throw error.aboutArgument(argument.name);
        }
    }
}

LaunchTime KernelExecution::perform(CommandLog *log)
{
    for (std::size_t index = 0; index < memories().size(); ++index) {
        if (memories()[index] && m_changes[index])
            memories()[index]->markChanged();
    }
    const auto enqueue = [this](EventSlot event) { m_kernel->enqueue(request().range, event); };
    LaunchTime launch{.at = hostNanoseconds()};
    if (launchHook()) {
        launchHook()(request(), 0, [this](const Range &range) {
            m_kernel->enqueue(range, nullptr);
            device().finish();
        });
        return launch;
    }
    if (log) {
        log->record({Command::Kind::Kernel, request().kernel}, enqueue);
        launch.device = launch.host = log->settle();
        return launch;
    }
    std::unique_ptr<DeviceEvent> event;
    enqueue(&event);
    device().finish();
    launch.host = hostNanoseconds() - launch.at;
    Command command;
    event->readTimes(command);
    launch.device = command.duration();
    return launch;
}

void KernelExecution::learnChanges(const std::vector<BytesPtr> &outputs)
{
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const BytesPtr &output = outputs[index];
        m_changes[index] =
            output && std::memcmp(output->data(), request().arguments[index].bytes->data(), output->size()) != 0;
        if (const auto &memory = memories()[index]; memory && memory->guards())
            memory->markChanged(m_changes[index]);
    }
}

} // namespace kernelpad
