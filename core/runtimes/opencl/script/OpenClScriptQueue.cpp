#include "core/runtimes/opencl/script/OpenClScriptQueue.h"

#include "core/model/Buffer.h"
#include "core/model/RangeRules.h"
#include "core/runtimes/opencl/Launching.h"

#include <algorithm>
#include <bit>

namespace kernelpad {
namespace {

constexpr std::uint64_t stepsPerMilestone = 8192;
constexpr std::uint64_t pageBytes = 4096;
constexpr std::size_t longestPattern = 128;

} // namespace

OpenClScriptQueue::OpenClScriptQueue(Context context)
    : m_context(std::move(context))
    , m_pages(m_context.memories.size())
{
    for (std::size_t buffer = 0; buffer < m_context.memories.size(); ++buffer) {
        m_counts.push_back(m_context.memories[buffer]->size() / originOf(buffer).elementSize);
        m_context.memories[buffer]->markChanged();
    }
    for (BoundKernel &kernel : m_context.kernels)
        kernel.arguments.clear(); // The last run may have left other buffers in them.
}

template<typename Enqueue>
void OpenClScriptQueue::submit(Command::Kind kind, const std::string &name, std::uint64_t bytes, int line,
                               Enqueue enqueue)
{
    if (m_context.log) {
        m_context.log->record({.kind = kind, .name = name, .bytes = bytes, .line = line},
                              [&](cl::Event &event) { enqueue(&event); });
    } else if (m_steps % stepsPerMilestone != 0) {
        enqueue(nullptr);
    } else {
        if (m_milestone())
            m_milestone.wait();
        enqueue(&m_milestone);
    }
}

void OpenClScriptQueue::perform(const ScriptStep &step)
{
    translatingErrors([&] { enqueueStep(step); });
}

void OpenClScriptQueue::enqueueStep(const ScriptStep &step)
{
    ++m_steps;
    if (m_context.hook && step.kind != ScriptStep::Kind::Launch)
        m_written.insert(step.buffer);
    switch (step.kind) {
    case ScriptStep::Kind::Launch: launch(step); break;
    case ScriptStep::Kind::Fill: fill(step, 0, m_counts[step.buffer]); break;
    case ScriptStep::Kind::Write: fill(step, step.number, 1); break;
    case ScriptStep::Kind::Resize: resize(step); break;
    case ScriptStep::Kind::Copy: {
        const std::uint64_t bytes = m_counts[step.number] * originOf(step.number).elementSize;
        submit(Command::Kind::Copy, originOf(step.buffer).name, bytes, step.line, [&](cl::Event *event) {
            m_context.device.queue().enqueueCopyBuffer(handleOf(step.number), handleOf(step.buffer), 0, 0, bytes,
                                                       nullptr, event);
        });
        break;
    }
    case ScriptStep::Kind::None: break;
    }
}

void OpenClScriptQueue::setArgument(BoundKernel &kernel, cl_uint index, const ScriptStep::Argument &argument) const
{
    switch (argument.binding) {
    case Binding::Value: kernel.handle.setArg(index, argument.bytes.size(), argument.bytes.data()); break;
    case Binding::Buffer:
    case Binding::Alias: kernel.handle.setArg(index, m_context.memories[argument.number]->handle()); break;
    case Binding::Local: kernel.handle.setArg(index, cl::Local(argument.number)); break;
    case Binding::Null: kernel.handle.setArg(index, cl::Buffer()); break;
    case Binding::Sampler:
        kernel.handle.setArg(index, kernel.samplers[index] = makeSampler(m_context.device, argument.sampler));
        break;
    }
}

void OpenClScriptQueue::launch(const ScriptStep &step)
{
    const Device &device = m_context.device;
    const KernelInfo &info = m_context.launch.script.kernels[step.kernel].info;
    BoundKernel &kernel = m_context.kernels[step.kernel];
    const auto isNew = [&](std::size_t index) {
        return index >= kernel.arguments.size() || kernel.arguments[index] != step.arguments[index];
    };
    bool needsCheck = kernel.range != step.range;
    for (std::size_t index = 0; index < step.arguments.size(); ++index)
        needsCheck = needsCheck || (step.arguments[index].binding == Binding::Local && isNew(index));
    if (needsCheck) {
        RangeFacts facts{info, step.range, device.info()};
        for (std::size_t index = 0; index < step.arguments.size(); ++index) {
            if (step.arguments[index].binding == Binding::Local)
                facts.localArguments.emplace_back(info.arguments[index].name, double(step.arguments[index].number));
        }
        if (const RangeProblem problem = checkRange(facts); !problem.message.empty())
            fail(Status::Refused, "{}: {}", info.name, problem.message);
        kernel.range = step.range;
    }
    for (cl_uint index = 0; index < step.arguments.size(); ++index) {
        if (isNew(index))
            setArgument(kernel, index, step.arguments[index]);
    }
    kernel.arguments = step.arguments;
    if (m_context.hook) {
        m_context.hook(standingAlone(step), step.line, [&](const Range &range) {
            enqueueRange(device, device.queue(), kernel.handle, range, nullptr);
            device.queue().finish();
        });
        return;
    }
    submit(Command::Kind::Kernel, info.name, 0, step.line,
           [&](cl::Event *event) { enqueueRange(device, device.queue(), kernel.handle, step.range, event); });
    if (m_context.checksEachLaunch) {
        device.queue().finish();
        within(i18n("in ") + info.name, m_context.checkGuards);
    }
}

Launch OpenClScriptQueue::standingAlone(const ScriptStep &step)
{
    const KernelInfo &info = m_context.launch.script.kernels[step.kernel].info;
    Launch launch{info.name, step.range};
    std::map<std::uint64_t, std::uint32_t> owners;
    for (std::uint32_t index = 0; index < step.arguments.size(); ++index) {
        const ScriptStep::Argument &given = step.arguments[index];
        LaunchArgument argument{.binding = given.binding, .localBytes = given.number};
        if (given.binding == Binding::Buffer) {
            argument = originOf(given.number);
            argument.aliasOf = owners.try_emplace(given.number, index).first->second;
            argument.binding = argument.aliasOf == index ? Binding::Buffer : Binding::Alias;
            argument.isNoInit = argument.isNoInit && !m_written.contains(given.number);
            const auto bytes = std::make_shared<Bytes>(m_counts[given.number] * argument.elementSize);
            if (argument.isNoInit) // Of the contents, a trace reads only this.
                std::fill_n(bytes->data(), bytes->size(), firstPoison);
            argument.bytes = bytes;
            if (info.arguments[index].isWritable())
                m_written.insert(given.number);
        }
        argument.name = info.arguments[index].name;
        launch.arguments.push_back(std::move(argument));
    }
    return launch;
}

void OpenClScriptQueue::fill(const ScriptStep &step, std::uint64_t first, std::uint64_t count)
{
    const cl::CommandQueue &queue = m_context.device.queue();
    const std::size_t size = step.bytes.size();
    const bool isUniform = std::ranges::count(step.bytes, step.bytes[0]) == std::ssize(step.bytes);
    const std::size_t pattern = std::has_single_bit(size) && size <= longestPattern ? size : isUniform ? 1 : 0;
    std::vector<std::byte> whole;
    for (std::uint64_t element = 0; pattern == 0 && element < count; ++element)
        whole.insert(whole.end(), step.bytes.begin(), step.bytes.end());
    submit(step.kind == ScriptStep::Kind::Fill ? Command::Kind::Fill : Command::Kind::Write, originOf(step.buffer).name,
           count * size, step.line, [&](cl::Event *event) {
               if (pattern == 0) {
                   queue.enqueueWriteBuffer(handleOf(step.buffer), CL_TRUE, first * size, whole.size(), whole.data(),
                                            nullptr, event);
                   return;
               }
               cl_event queued = nullptr;
               if (const cl_int status =
                       ::clEnqueueFillBuffer(queue(), handleOf(step.buffer)(), step.bytes.data(), pattern, first * size,
                                             count * size, 0, nullptr, event ? &queued : nullptr);
                   status != CL_SUCCESS)
                   throw cl::Error(status, "clEnqueueFillBuffer");
               if (event)
                   *event = cl::Event(queued);
           });
}

void OpenClScriptQueue::resize(const ScriptStep &step)
{
    const Device &device = m_context.device;
    LaunchArgument argument = originOf(step.buffer);
    const std::uint64_t bytes =
        productOf({std::max<std::uint64_t>(step.number, 1), argument.elementSize}); // OpenCL has no empty buffers.
    if (bytes > device.info().maxAllocation || bytes > availableMemory() / 3)
        fail(Status::Refused, "'{}' cannot have {}: this device or this computer has no room for {}", argument.name,
             formatCount(step.number, "element"), formatBytes(double(bytes)));
    device.queue().finish();
    m_context.checkGuards(); // The old buffer's go with it.

    argument.bytes = std::make_shared<Bytes>(bytes);
    const std::shared_ptr<DeviceMemory> old =
        std::exchange(m_context.memories[step.buffer], std::make_shared<DeviceMemory>(device, argument, step.buffer));
    const std::uint64_t kept =
        std::min(std::exchange(m_counts[step.buffer], step.number), step.number) * argument.elementSize;
    m_context.memories[step.buffer]->restore(false);
    if (kept > 0) {
        submit(Command::Kind::Copy, argument.name, kept, step.line, [&](cl::Event *event) {
            device.queue().enqueueCopyBuffer(old->buffer()->handle(), handleOf(step.buffer), 0, 0, kept, nullptr,
                                             event);
        });
    }
    for (BoundKernel &kernel : m_context.kernels)
        kernel.arguments.clear();
}

std::span<const std::byte> OpenClScriptQueue::read(std::uint32_t buffer, std::uint64_t index, int line)
{
    // A loop over the elements would otherwise wait for the device once for each.
    const std::uint64_t size = originOf(buffer).elementSize;
    Page &page = m_pages[buffer];
    if (page.step != m_steps || index < page.first || index - page.first >= page.bytes.size() / size) {
        const std::uint64_t length = page.step == m_steps ? std::max<std::uint64_t>(1, pageBytes / size) : 1;
        page.first = index / length * length;
        page.step = m_steps;
        page.bytes.resize(std::min(length, m_counts[buffer] - page.first) * size);
        translatingErrors([&] {
            submit(Command::Kind::Read, originOf(buffer).name, page.bytes.size(), line, [&](cl::Event *event) {
                m_context.device.queue().enqueueReadBuffer(handleOf(buffer), CL_TRUE, page.first * size,
                                                           page.bytes.size(), page.bytes.data(), nullptr, event);
            });
        });
    }
    return std::span(page.bytes).subspan((index - page.first) * size, size);
}

void OpenClScriptQueue::finish()
{
    m_context.device.queue().finish();
}

} // namespace kernelpad
