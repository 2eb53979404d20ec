#include "core/runtimes/execution/Execution.h"
#include "core/model/Precompiled.h"

#include <algorithm>

namespace kernelpad {

Execution::Execution(const DeviceQueue &device, Launch launch, std::shared_ptr<LaunchResources> shared)
    : m_device(device)
    , m_launch(std::move(launch))
    , m_shared(std::move(shared))
    , m_inputs(m_launch.arguments.size())
    , m_outputs(m_launch.arguments.size())
{
    std::erase_if(m_shared->memories, [](const auto &entry) { return entry.second.expired(); });
    for (std::size_t index = 0; index < m_inputs.size(); ++index) {
        const LaunchArgument &argument = m_launch.arguments[index];
        if (argument.binding != Binding::Buffer)
            continue;
        std::shared_ptr<DeviceMemory> &memory = m_inputs[index] = m_shared->memories[argument.identity].lock();
        if (memory)
            m_inherited.insert(memory.get());
        else
            memory = device.allocate(argument, index);
        if (!argument.identity.empty())
            m_shared->memories[argument.identity] = memory;
        m_bytes += argument.bytes->size();
    }
    m_memories = m_inputs;
}

void Execution::setCold(bool isCold)
{
    if (isCold && !m_shared->flusher)
        m_shared->flusher = m_device.createFlusher();
    m_isCold = isCold;
}

void Execution::allocateOutputs()
{
    for (std::size_t index = 0; index < m_outputs.size(); ++index) {
        std::shared_ptr<Bytes> &output = m_outputs[index];
        if (m_launch.arguments[index].download && !m_memories[index]->inPlace()
            && (!output || output->size() != m_memories[index]->size()))
            output = std::make_shared<Bytes>(m_memories[index]->size(), Bytes::Start::Shared);
    }
}

std::uint64_t Execution::uploadAll(CommandLog &log)
{
    const std::set<const DeviceMemory *> inherited = std::exchange(m_inherited, {});
    for (const auto &memory : m_memories) {
        if (memory)
            inherited.contains(memory.get()) ? memory->restore(hasRoom()) : memory->stage();
    }
    std::uint64_t time = 0;
    for (std::size_t index = 0; index < m_memories.size(); ++index) {
        if (const auto &memory = m_memories[index]; memory && !inherited.contains(memory.get())) {
            log.record({.kind = Command::Kind::Upload,
                        .name = m_launch.arguments[index].name,
                        .bytes = memory->size(),
                        .memory = memory->mode()},
                       [&](EventSlot event) { memory->enqueueUpload(event); });
            time += log.settle();
        }
    }
    return time;
}

std::uint64_t Execution::downloadAll(CommandLog &log)
{
    std::uint64_t time = 0;
    for (std::size_t index = 0; index < m_outputs.size(); ++index) {
        if (m_launch.arguments[index].download) {
            DeviceMemory &memory = *m_memories[index];
            std::byte *to = memory.inPlace() ? memory.inPlace() : m_outputs[index]->data();
            log.record({.kind = Command::Kind::Download,
                        .name = m_launch.arguments[index].name,
                        .bytes = memory.size(),
                        .memory = memory.mode()},
                       [&](EventSlot event) { memory.enqueueDownload(to, event); });
            time += log.settle();
        }
    }
    for (std::size_t index = 0; index < m_outputs.size(); ++index) {
        if (m_outputs[index])
            m_memories[index]->collect(m_outputs[index]->data());
    }
    return time;
}

Sample Execution::run()
{
    m_memories = m_inputs;
    allocateOutputs(); // Now, to leave no gap in the timeline.
    CommandLog log(m_device);
    Sample sample{uploadAll(log)};
    const LaunchTime performance = perform(&log);
    sample.kernel = clock() == Clock::Device ? performance.device : performance.host;
    allocateOutputs();
    sample.download = downloadAll(log);
    m_timeline = log.take();
    return sample;
}

LaunchTime Execution::timeFromInputs(bool emptiesCaches)
{
    m_memories = m_inputs;
    for (std::size_t index = 0; index < m_memories.size(); ++index) {
        if (m_memories[index] && !m_launch.arguments[index].isNoInit)
            m_memories[index]->restore(hasRoom());
    }
    if (emptiesCaches)
        m_shared->flusher->enqueue();
    m_device.finish();
    return perform(nullptr);
}

void Execution::upload()
{
    m_memories = m_inputs;
    CommandLog log(m_device);
    uploadAll(log);
}

void Execution::checkGuards()
{
    m_device.checkFaults(m_memories);
    for (const auto &memory : m_memories) {
        if (const auto damage = memory && memory->guards() ? memory->guards()->findDamage() : std::nullopt)
            throw Error(*damage);
    }
}

std::vector<BytesPtr> Execution::takeOutputs()
{
    std::vector<BytesPtr> outputs(m_outputs.size());
    for (std::size_t index = 0; index < outputs.size(); ++index)
        outputs[index] =
            m_memories[index] && !m_outputs[index] ? m_memories[index]->readIfChanged() : std::move(m_outputs[index]);
    return outputs;
}

std::optional<Outcome> Execution::explainFault(const void *address, std::string_view verb) const
{
    for (const auto &memory : m_memories) {
        if (auto explanation =
                memory && memory->guards() ? memory->guards()->explainFault(address, verb) : std::nullopt)
            return explanation;
    }
    if (reinterpret_cast<std::uintptr_t>(address) == assertionAddress)
        return Outcome{Status::Crashed, i18n("an assertion in the kernel has failed")};
    constexpr std::uintptr_t nearNull = 1 << 20;
    for (const LaunchArgument &argument : m_launch.arguments) {
        if (argument.binding == Binding::Null && reinterpret_cast<std::uintptr_t>(address) < nearNull)
            return Outcome{Status::Crashed,
                           i18n("the kernel {} through a null pointer, and '{}' is null", verb, argument.name)};
    }
    return {};
}

} // namespace kernelpad
