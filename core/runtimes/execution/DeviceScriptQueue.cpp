#include "core/runtimes/execution/DeviceScriptQueue.h"

#include "core/base/System.h"
#include "core/model/Buffer.h"
#include "core/model/RangeRules.h"

#include <algorithm>
#include <map>

namespace kernelpad {
namespace {

constexpr std::uint64_t stepsPerMilestone = 8192;
constexpr std::uint64_t pageBytes = 4096;

} // namespace

DeviceScriptQueue::DeviceScriptQueue(Context context)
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
void DeviceScriptQueue::submit(Command::Kind kind, const std::string &name, std::uint64_t bytes, int line,
                               Enqueue enqueue)
{
    if (m_context.log) {
        m_context.log->record({.kind = kind, .name = name, .bytes = bytes, .line = line}, enqueue);
    } else if (m_steps % stepsPerMilestone != 0) {
        enqueue(nullptr);
    } else {
        if (m_milestone)
            m_milestone->wait();
        enqueue(&m_milestone);
    }
}

void DeviceScriptQueue::perform(const ScriptStep &step)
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
        submit(Command::Kind::Copy, originOf(step.buffer).name, bytes, step.line,
               [&](EventSlot event) { memoryOf(step.buffer).enqueueCopy(memoryOf(step.number), bytes, event); });
        break;
    }
    case ScriptStep::Kind::None: break;
    }
}

void DeviceScriptQueue::launch(const ScriptStep &step)
{
    const DeviceQueue &device = m_context.device;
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
    for (std::size_t index = 0; index < step.arguments.size(); ++index) {
        const ScriptStep::Argument &argument = step.arguments[index];
        const bool isMemory = argument.binding == Binding::Buffer || argument.binding == Binding::Alias;
        if (isNew(index))
            kernel.handle->setArgument(index, {argument.binding, argument.bytes,
                                               isMemory ? &memoryOf(argument.number) : nullptr, argument.number,
                                               argument.sampler});
    }
    kernel.arguments = step.arguments;
    if (m_context.hook) {
        m_context.hook(standingAlone(step), step.line, [&](const Range &range) {
            kernel.handle->enqueue(range, nullptr);
            device.finish();
        });
        return;
    }
    submit(Command::Kind::Kernel, info.name, 0, step.line,
           [&](EventSlot event) { kernel.handle->enqueue(step.range, event); });
    if (m_context.checksEachLaunch) {
        device.finish();
        within(i18n("in ") + info.name, m_context.checkGuards);
    }
}

Launch DeviceScriptQueue::standingAlone(const ScriptStep &step)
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

void DeviceScriptQueue::fill(const ScriptStep &step, std::uint64_t first, std::uint64_t count)
{
    DeviceMemory &memory = memoryOf(step.buffer);
    const std::span<const std::byte> element = step.bytes;
    const std::size_t offset = first * element.size();
    const std::size_t bytes = count * element.size();
    submit(step.kind == ScriptStep::Kind::Fill ? Command::Kind::Fill : Command::Kind::Write, originOf(step.buffer).name,
           bytes, step.line, [&](EventSlot event) {
               const bool isUniform = std::ranges::count(element, element[0]) == std::ssize(element);
               if (memory.enqueueFill(offset, bytes, element, event)
                   || (isUniform && memory.enqueueFill(offset, bytes, element.first(1), event)))
                   return;
               std::vector<std::byte> whole;
               while (whole.size() < bytes)
                   whole.insert(whole.end(), element.begin(), element.end());
               memory.write(offset, whole, event);
           });
}

void DeviceScriptQueue::resize(const ScriptStep &step)
{
    const DeviceQueue &device = m_context.device;
    LaunchArgument argument = originOf(step.buffer);
    const std::uint64_t bytes =
        productOf({std::max<std::uint64_t>(step.number, 1), argument.elementSize}); // OpenCL has no empty buffers.
    if (bytes > device.info().maxAllocation || bytes > availableMemory() / 3)
        fail(Status::Refused, "'{}' cannot have {}: this device or this computer has no room for {}", argument.name,
             formatCount(step.number, "element"), formatBytes(double(bytes)));
    device.finish();
    m_context.checkGuards(); // The old buffer's go with it.

    argument.bytes = std::make_shared<Bytes>(bytes);
    const std::shared_ptr<DeviceMemory> old =
        std::exchange(m_context.memories[step.buffer], device.allocate(argument, step.buffer));
    const std::uint64_t kept =
        std::min(std::exchange(m_counts[step.buffer], step.number), step.number) * argument.elementSize;
    m_context.memories[step.buffer]->restore(false);
    if (kept > 0) {
        submit(Command::Kind::Copy, argument.name, kept, step.line,
               [&](EventSlot event) { memoryOf(step.buffer).enqueueCopy(*old, kept, event); });
    }
    for (BoundKernel &kernel : m_context.kernels)
        kernel.arguments.clear();
}

std::span<const std::byte> DeviceScriptQueue::read(std::uint32_t buffer, std::uint64_t index, int line)
{
    // A loop over the elements would otherwise wait for the device once for each.
    const std::uint64_t size = originOf(buffer).elementSize;
    Page &page = m_pages[buffer];
    if (page.step != m_steps || index < page.first || index - page.first >= page.bytes.size() / size) {
        const std::uint64_t length = page.step == m_steps ? std::max<std::uint64_t>(1, pageBytes / size) : 1;
        page.first = index / length * length;
        page.step = m_steps;
        page.bytes.resize(std::min(length, m_counts[buffer] - page.first) * size);
        submit(Command::Kind::Read, originOf(buffer).name, page.bytes.size(), line,
               [&](EventSlot event) { memoryOf(buffer).read(page.first * size, page.bytes, event); });
    }
    return std::span(page.bytes).subspan((index - page.first) * size, size);
}

void DeviceScriptQueue::finish()
{
    m_context.device.finish();
}

} // namespace kernelpad
