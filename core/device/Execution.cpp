#include "core/device/Execution.h"

#include "core/data/Buffer.h"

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

} // namespace

Execution::Execution(const Device &device, const Program &program, Launch launch)
    : m_device(device)
    , m_launch(std::move(launch))
    , m_buffers(m_launch.arguments.size())
    , m_images(m_launch.arguments.size())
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
        if (argument.binding == Binding::Buffer && argument.image.shape.empty())
            m_buffers[index] = std::make_unique<GuardedBuffer>(device, argument, index);
        else if (argument.binding == Binding::Buffer)
            m_images[index] = std::make_unique<DeviceImage>(device, argument);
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
    case Binding::Alias:
        m_kernel.setArg(index, m_images.at(owner) ? m_images[owner]->handle() : m_buffers[owner]->handle());
        break;
    case Binding::Local: m_kernel.setArg(index, cl::Local(argument.localBytes)); break;
    case Binding::Null: m_kernel.setArg(index, cl::Buffer()); break;
    case Binding::Sampler:
        m_kernel.setArg(index, m_samplers.emplace_back(makeSampler(m_device, argument.sampler)));
        break;
    }
}

std::uint64_t Execution::timed(const std::function<void(Events &)> &enqueue) const
{
    Events events;
    const std::uint64_t start = hostNanoseconds();
    enqueue(events);
    m_device.queue().finish();
    const std::uint64_t onHost = events.empty() ? 0 : hostNanoseconds() - start;

    std::uint64_t onDevice = 0;
    for (const cl::Event &event : events) {
        if (const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); status < 0)
            fail(Status::Crashed, "a command failed on the device with {}", explainOpenClError(status));
        if (m_device.clock() == Clock::Device)
            onDevice += event.getProfilingInfo<CL_PROFILING_COMMAND_END>()
                        - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    }
    return m_device.clock() == Clock::Device ? onDevice : onHost;
}

void Execution::enqueueKernel(cl::Event &event) const
{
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
    const cl::CommandQueue &queue = m_device.queue();
    const std::vector<LaunchArgument> &arguments = m_launch.arguments;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (arguments[index].download && !m_outputs[index])
            m_outputs[index] = std::make_shared<Bytes>(arguments[index].bytes->size(), Bytes::Start::Shared);
    }

    Sample sample;
    sample.upload = timed([&](Events &events) {
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            if (const BytesPtr &input = arguments[index].bytes; m_buffers[index])
                queue.enqueueWriteBuffer(m_buffers[index]->handle(), CL_FALSE, 0, input->size(), input->data(), nullptr,
                                         &events.emplace_back());
            else if (m_images[index])
                m_images[index]->enqueueWrite(input->data(), events.emplace_back());
        }
    });
    sample.kernel = timed([&](Events &events) { enqueueKernel(events.emplace_back()); });
    sample.download = timed([&](Events &events) {
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            if (const auto &output = m_outputs[index]; output && m_images[index])
                m_images[index]->enqueueRead(output->data(), events.emplace_back());
            else if (output)
                queue.enqueueReadBuffer(m_buffers[index]->handle(), CL_FALSE, 0, output->size(), output->data(),
                                        nullptr, &events.emplace_back());
        }
    });
    return sample;
}

void Execution::checkGuards() const
{
    for (const auto &buffer : m_buffers) {
        if (const auto damage = buffer ? buffer->findDamage() : std::nullopt)
            fail(Status::Crashed, "{}", *damage);
    }
}

BytesPtr Execution::readIfChanged(std::size_t argument) const
{
    const cl::Buffer &buffer = m_buffers[argument]->handle();
    const auto input = m_launch.arguments[argument].bytes->span();
    std::vector<std::byte> chunk(std::min<std::size_t>(input.size(), 1 << 22));
    for (std::size_t offset = 0; offset < input.size(); offset += chunk.size()) {
        const std::size_t size = std::min(chunk.size(), input.size() - offset);
        m_device.queue().enqueueReadBuffer(buffer, CL_TRUE, offset, size, chunk.data());
        if (std::memcmp(chunk.data(), &input[offset], size) != 0) {
            auto output = std::make_shared<Bytes>(input.size(), Bytes::Start::Shared);
            m_device.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, output->size(), output->data());
            return output;
        }
    }
    return {};
}

std::vector<BytesPtr> Execution::takeOutputs()
{
    std::vector<BytesPtr> outputs(m_outputs.size());
    for (std::size_t index = 0; index < outputs.size(); ++index)
        outputs[index] = m_buffers[index] && !m_outputs[index] ? readIfChanged(index) : std::move(m_outputs[index]);
    return outputs;
}

std::optional<std::string> Execution::explainFault(const void *address, std::string_view verb) const
{
    for (const auto &buffer : m_buffers) {
        if (auto explanation = buffer ? buffer->explainFault(address, verb) : std::nullopt)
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
