#include "core/helpers/capture/Observer.h"

#include "core/helpers/capture/IncludedFiles.h"

#include <cstring>
#include <numeric>
#include <optional>

namespace kernelpad::capture {

void Observer::noteMemory(cl_mem memory)
{
    const auto forget = [](cl_mem gone, void *observer) {
        auto *self = static_cast<Observer *>(observer);
        const std::scoped_lock lock(self->m_mutex);
        self->m_memories.erase(gone);
    };
    if (!memory || driver->clSetMemObjectDestructorCallback(memory, forget, this) != CL_SUCCESS)
        return;
    const std::scoped_lock lock(m_mutex);
    m_memories.insert(memory);
}

void Observer::noteSampler(cl_sampler sampler)
{
    if (!sampler)
        return;
    const auto property = [&](cl_sampler_info name) {
        return answerOf<cl_uint>(driver->clGetSamplerInfo, sampler, name);
    };
    constexpr std::array modes{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
    std::string text = property(CL_SAMPLER_NORMALIZED_COORDS) ? "CL_TRUE" : "CL_FALSE";
    text.append(" CL_ADDRESS_")
        .append(modes.at((property(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE) % modes.size()));
    text += property(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR ? " CL_FILTER_LINEAR" : " CL_FILTER_NEAREST";
    const std::scoped_lock lock(m_mutex);
    m_samplers[sampler] = std::move(text);
}

void Observer::noteUserEvent(cl_event event, bool isOpen)
{
    const std::scoped_lock lock(m_mutex);
    if (isOpen && event)
        m_openUserEvents.insert(event);
    else
        m_openUserEvents.erase(event);
}

void Observer::noteQueue(cl_command_queue queue, bool hasAddedProfiling)
{
    const std::scoped_lock lock(m_mutex);
    if (hasAddedProfiling)
        m_queuesWithAddedProfiling.insert(queue);
    else
        m_queuesWithAddedProfiling.erase(queue);
}

bool Observer::hasAddedProfiling(cl_command_queue queue)
{
    const std::scoped_lock lock(m_mutex);
    return m_queuesWithAddedProfiling.contains(queue);
}

void Observer::noteBuild(cl_program program, const char *options, bool hasHeaders)
{
    auto origin = std::make_shared<Origin>(
        hasHeaders ? Origin{.obstacle = "its program was compiled with headers that were held in memory"}
                   : Origin{textOf(driver->clGetProgramInfo, program, CL_PROGRAM_SOURCE), options ? options : ""});
    origin->headers = includedFiles(origin->source, origin->options);
    const std::scoped_lock lock(m_mutex);
    m_programs[program] = std::move(origin);
}

void Observer::noteLink(cl_program linked, std::span<const cl_program> parts)
{
    const std::scoped_lock lock(m_mutex);
    std::shared_ptr<const Origin> origin =
        parts.size() == 1
            ? m_programs[parts[0]]
            : std::make_shared<const Origin>(Origin{.obstacle = "its program was linked from several parts"});
    m_programs[linked] = std::move(origin);
}

void Observer::noteKernel(cl_kernel kernel, cl_kernel original)
{
    if (!kernel)
        return;
    auto *const program = answerOf<cl_program>(driver->clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    Kernel made{.name = textOf(driver->clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME)};
    made.arguments.resize(answerOf<cl_uint>(driver->clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
    const std::scoped_lock lock(m_mutex);
    made.origin = m_programs[program] ? m_programs[program] : std::make_shared<const Origin>();
    if (m_kernels.contains(original))
        made.arguments = m_kernels.at(original).arguments;
    m_kernels[kernel] = std::move(made);
}

void Observer::forgetKernel(cl_kernel kernel)
{
    const std::scoped_lock lock(m_mutex);
    m_kernels.erase(kernel);
}

void Observer::noteArgument(cl_kernel kernel, cl_uint index, SetArgument::Kind kind, std::size_t size,
                            const void *value)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_kernels.find(kernel);
    if (found == m_kernels.end() || index >= found->second.arguments.size())
        return;
    SetArgument &argument = found->second.arguments[index];
    argument.kind = kind;
    argument.size = size;
    if (kind == SetArgument::Kind::Bytes)
        argument.bytes.assign(static_cast<const char *>(value), size);
}

Observer::DistinctKernel *Observer::distinctKernelOf(Kernel &kernel)
try {
    if (!kernel.distinct) {
        const std::pair key(kernel.name, kernel.origin->identity());
        if (!m_distinct.contains(key))
            m_distinct.emplace(key, DistinctKernel{m_recording.add(kernel.name, *kernel.origin)});
        kernel.distinct = &m_distinct.at(key);
    }
    return kernel.distinct;
} catch (const std::exception &) {
    return nullptr; // The recording is gone, or the disk is full. The program goes on without it.
}

std::vector<SetArgument> Observer::withObjects(std::vector<SetArgument> arguments) const
{
    for (SetArgument &argument : arguments) {
        void *handle = nullptr;
        if (argument.kind == SetArgument::Kind::Bytes && argument.size == sizeof handle)
            std::memcpy(&handle, argument.bytes.data(), sizeof handle);
        if (m_memories.contains(static_cast<cl_mem>(handle)))
            argument.memory = static_cast<cl_mem>(handle);
        else if (const auto sampler = m_samplers.find(static_cast<cl_sampler>(handle)); sampler != m_samplers.end())
            argument.sampler = sampler->second;
    }
    return arguments;
}

cl_int Observer::launch(cl_kernel kernel, const Enqueueing &enqueueing, cl_event *event)
{
    const auto enqueue = [&](cl_event *made) {
        return driver->clEnqueueNDRangeKernel(
            enqueueing.queue, kernel, enqueueing.dimensions, enqueueing.offset, enqueueing.global, enqueueing.local,
            static_cast<cl_uint>(enqueueing.waits.size()), enqueueing.waits.data(), made);
    };
    std::unique_lock lock(m_mutex);
    const auto found = m_kernels.find(kernel);
    const bool isWellFormed = enqueueing.global && enqueueing.dimensions <= 3;
    DistinctKernel *distinct = found != m_kernels.end() && isWellFormed ? distinctKernelOf(found->second) : nullptr;
    if (!distinct) {
        lock.unlock();
        return enqueue(event);
    }
    Tally &tally = *distinct->recorded.tally;
    const std::uint64_t number = ++tally.launches;
    const std::uint64_t weight =
        distinct->sampler.weightOfNext(tally, std::reduce(enqueueing.global, enqueueing.global + enqueueing.dimensions,
                                                          std::uint64_t{1}, std::multiplies()));
    std::optional<LaunchSaver> saver;
    std::vector<SetArgument> arguments;
    if (m_recording.wants(distinct->recorded, number)) {
        saver.emplace(m_recording, distinct->recorded, number, enqueueing);
        arguments = withObjects(found->second.arguments);
    }
    const bool mayWaitForProgram = !m_openUserEvents.empty();
    lock.unlock();

    if (saver && mayWaitForProgram)
        saver->giveUp("it may wait for a user event, so saving it could hang the program; choose another launch");
    else if (saver)
        saver->saveInputs(std::move(arguments));
    cl_event own = nullptr;
    const cl_int status = enqueue(event ? event : saver || weight > 0 ? &own : nullptr);
    if (status != CL_SUCCESS) {
        --tally.launches;
        if (saver)
            saver->giveUp({});
        return status;
    }
    if (saver)
        saver->saveOutputs(event ? *event : own);
    if (event && weight > 0)
        driver->clRetainEvent(own = *event);
    if (weight > 0)
        m_timer.watch(own, tally, weight);
    else if (own)
        driver->clReleaseEvent(own);
    return status;
}

} // namespace kernelpad::capture
