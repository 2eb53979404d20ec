#include "core/device/Execution.h"

#include "core/data/Buffer.h"

#include <algorithm>

namespace kernelpad {
namespace {

cl::NDRange toNdRange(const std::vector<std::uint64_t> &sizes)
{
    switch (sizes.size()) {
    case 0: return cl::NullRange;
    case 1: return {sizes[0]};
    case 2: return {sizes[0], sizes[1]};
    default: return {sizes[0], sizes[1], sizes[2]};
    }
}

void checkStatus(const cl::Event &event)
{
    if (const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); status < 0)
        fail(Status::Crashed, "a command failed on the device with {}", explainOpenClError(status));
}

} // namespace

Execution::Execution(const Device &device, const Program &program, Launch launch, SharedMemories &shared)
    : m_device(device)
    , m_launch(std::move(launch))
    , m_memories(m_launch.arguments.size())
    , m_changes(m_launch.arguments.size(), true)
    , m_outputs(m_launch.arguments.size())
    , m_kernel(program.createKernel(m_launch.kernel))
{
    const auto forEachArgument = [this](const std::function<void(cl_uint, const LaunchArgument &)> &work) {
        for (cl_uint index = 0; index < m_launch.arguments.size(); ++index) {
            try {
                work(index, m_launch.arguments[index]);
            } catch (const cl::Error &error) {
                throw toError(error).within(format("argument '{}'", m_launch.arguments[index].name));
            }
        }
    };
    forEachArgument([&](cl_uint index, const LaunchArgument &argument) {
        if (argument.binding != Binding::Buffer)
            return;
        std::shared_ptr<DeviceMemory> &memory = m_memories[index] = shared[argument.identity].lock();
        if (!memory)
            memory = std::make_shared<DeviceMemory>(device, argument, index);
        if (!argument.identity.empty())
            shared[argument.identity] = memory;
        m_bytes += argument.bytes->size();
    });
    forEachArgument([this](cl_uint index, const LaunchArgument &) { setArgument(index); });
}

void Execution::setArgument(cl_uint index)
{
    const LaunchArgument &argument = m_launch.arguments[index];
    const std::size_t owner = argument.binding == Binding::Alias ? argument.aliasOf : index;
    switch (argument.binding) {
    case Binding::Value: m_kernel.setArg(index, argument.bytes->size(), argument.bytes->data()); break;
    case Binding::Buffer:
    case Binding::Alias: m_kernel.setArg(index, m_memories.at(owner)->handle()); break;
    case Binding::Local: m_kernel.setArg(index, cl::Local(argument.localBytes)); break;
    case Binding::Null: m_kernel.setArg(index, cl::Buffer()); break;
    case Binding::Sampler:
        m_kernel.setArg(index, m_samplers.emplace_back(makeSampler(m_device, argument.sampler)));
        break;
    }
}

Command Execution::timed(Command command, const std::function<void(cl::Event &)> &enqueue) const
{
    cl::Event event;
    command.queued = command.submitted = command.start = hostNanoseconds();
    enqueue(event);
    m_device.queue().finish();
    command.end = hostNanoseconds();
    checkStatus(event);
    if (m_device.clock() == Clock::Device) {
        command.start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
        command.end = std::max(command.start, event.getProfilingInfo<CL_PROFILING_COMMAND_END>());
        command.submitted = std::min(command.start, event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>());
        command.queued = std::min(command.submitted, event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>());
    }
    return command;
}

void Execution::enqueueKernel(cl::Event &event)
{
    for (std::size_t index = 0; index < m_memories.size(); ++index) {
        if (m_memories[index] && m_changes[index])
            m_memories[index]->markChanged();
    }
    const Range &range = m_launch.range;
    try {
        m_device.queue().enqueueNDRangeKernel(m_kernel, toNdRange(range.offset), toNdRange(range.global),
                                              toNdRange(range.local), nullptr, &event);
    } catch (const cl::Error &error) {
        // Where a driver understates its limit, only the launch shows whether a larger group fits.
        const std::size_t stated = m_kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(m_device.handle());
        if (productOf(range.local) <= stated)
            throw;
        fail(Status::Refused,
             "local {} is more than this kernel has registers for: use groups of at most {} work-items. {}",
             formatShape(range.local), stated, toError(error).what());
    }
}

Sample Execution::run()
{

    const std::vector<LaunchArgument> &arguments = m_launch.arguments;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (arguments[index].download && !m_outputs[index])
            m_outputs[index] = std::make_shared<Bytes>(arguments[index].bytes->size(), Bytes::Start::Shared);
    }

    Sample sample;
    m_timeline.clear();
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (const auto &memory = m_memories[index]) {
            m_timeline.push_back(timed({Command::Kind::Upload, arguments[index].name, arguments[index].bytes->size()},
                                       [&](cl::Event &event) { memory->enqueueUpload(event); }));
            sample.upload += m_timeline.back().duration();
        }
    }
    m_timeline.push_back(
        timed({Command::Kind::Kernel, m_launch.kernel}, [&](cl::Event &event) { enqueueKernel(event); }));
    sample.kernel = m_timeline.back().duration();
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (const auto &output = m_outputs[index]) {
            m_timeline.push_back(
                timed({Command::Kind::Download, arguments[index].name, output->size()},
                      [&](cl::Event &event) { m_memories[index]->enqueueDownload(output->data(), event); }));
            sample.download += m_timeline.back().duration();
        }
    }

    const std::uint64_t origin = std::ranges::min(m_timeline, {}, &Command::queued).queued;
    for (Command &command : m_timeline) {
        for (std::uint64_t *moment : {&command.queued, &command.submitted, &command.start, &command.end})
            *moment -= origin;
    }
    return sample;
}

LaunchTime Execution::time(const CacheFlusher *flusher)
{
    for (std::size_t index = 0; index < m_memories.size(); ++index) {
        if (m_memories[index] && !m_launch.arguments[index].isNoInit)
            m_memories[index]->restore(m_bytes < m_device.info().globalMemory / 4);
    }
    if (flusher)
        flusher->enqueue();
    m_device.queue().finish();

    cl::Event event;
    LaunchTime launch{.at = hostNanoseconds()};
    enqueueKernel(event);
    m_device.queue().finish();
    launch.host = hostNanoseconds() - launch.at;
    checkStatus(event);
    if (m_device.clock() == Clock::Device)
        launch.device =
            event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    return launch;
}

void Execution::upload()
{
    for (const auto &memory : m_memories) {
        if (memory)
            timed({}, [&](cl::Event &event) { memory->enqueueUpload(event); });
    }
}

void Execution::launch()
{
    timed({}, [&](cl::Event &event) { enqueueKernel(event); });
}

void Execution::checkGuards() const
{
    if (const auto fault = m_device.simulatorLog() ? m_device.simulatorLog()->firstFault() : std::nullopt) {
        for (const auto &memory : m_memories) {
            const GuardedBuffer *buffer = memory && fault->address ? memory->buffer() : nullptr;
            if (const auto offset =
                    buffer ? SimulatorLog::offsetIn(m_device, buffer->handle(), *fault->address) : std::nullopt)
                fail(Status::Crashed, "{}", buffer->describe(*offset, fault->verb));
        }
        fail(Status::Crashed, "the simulator caught a fault in the kernel: {}", fault->message);
    }
    for (const auto &memory : m_memories) {
        if (const auto damage = memory && memory->buffer() ? memory->buffer()->findDamage() : std::nullopt)
            fail(Status::Crashed, "{}", *damage);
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

void Execution::learnChanges(const std::vector<BytesPtr> &outputs)
{
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const BytesPtr &output = outputs[index];
        m_changes[index] =
            output && std::memcmp(output->data(), m_launch.arguments[index].bytes->data(), output->size()) != 0;
    }
}

std::optional<std::string> Execution::explainFault(const void *address, std::string_view verb) const
{
    for (const auto &memory : m_memories) {
        if (auto explanation =
                memory && memory->buffer() ? memory->buffer()->explainFault(address, verb) : std::nullopt)
            return explanation;
    }
    constexpr std::uintptr_t nearNull = 1 << 20;
    for (const LaunchArgument &argument : m_launch.arguments) {
        if (argument.binding == Binding::Null && reinterpret_cast<std::uintptr_t>(address) < nearNull)
            return format("the kernel {} through a null pointer, and '{}' is null", verb, argument.name);
    }
    return {};
}

} // namespace kernelpad
