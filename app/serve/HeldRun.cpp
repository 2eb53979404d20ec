#include "app/serve/HeldRun.h"

#include "core/base/Files.h"
#include "core/engine/LaunchPreparer.h"
#include "core/formats/Packed.h"
#include "core/project/SetupPaths.h"

#include <ranges>

namespace kernelpad {
namespace {

/// Whether another value or a size follows this argument's contents, as `[n] x[i]` does.
bool isFollowed(const PlannedArgument &argument, const Plan &plan, const Setup &setup)
{
    std::vector<std::string> texts{plan.launch.global, plan.launch.local, plan.launch.offset};
    for (const PlannedArgument &other : plan.arguments) {
        if (!contains(other.text, "@"))
            texts.push_back(other.text);
        if (const ArgumentValue *given = setup.arguments.find(other.info.name))
            std::ranges::copy(std::views::values(given->edits), std::back_inserter(texts));
    }
    for (const auto *values : {&setup.parameters, &setup.defines})
        std::ranges::copy(std::views::values(*values), std::back_inserter(texts));
    std::string all = join(texts, ";");
    std::erase_if(all, isSpace);
    return argument.info.isValue() ? mentions(join(texts, ";"), argument.info.name)
                                   : contains(all, argument.info.name + "[");
}

} // namespace

std::shared_ptr<HeldRun> HeldRun::of(const Report &run, const std::set<std::string> &given)
{
    if (!run.result || !run.outcome.ok())
        return {};
    const Project &project = run.request->project;
    const Signatures &program = run.build->program;
    const Plan &plan = *run.result->plan;
    Setup others = project.setup;
    for (const std::string &name : given)
        others.arguments.erase(name);
    // A remote worker has its own copy of each input, and a const buffer that was written is not downloaded again.
    const auto isSecretlyWritten = [&](const PlannedArgument &argument) {
        return argument.hasContents() && !argument.info.isWritable()
               && run.result->buffers.at(argument.info.name).changed.count > 0;
    };
    if (run.request->device.isRemote() || std::ranges::any_of(plan.arguments, isSecretlyWritten) || plan.script
        || plan.feedsItself() || project.unnamed || !project.setup.expectations.empty() || !dataFilesOf(others).empty()
        || mentions(program.expandedSource, "printf") || std::ranges::any_of(plan.arguments, &PlannedArgument::noInit)
        || std::ranges::count(plan.arguments, Binding::Alias, &PlannedArgument::binding) > 0)
        return {};

    auto held = std::make_shared<HeldRun>();
    held->m_request = *run.request;
    held->m_source = {program.expandedSource, program.options};
    held->m_plan = plan;
    held->m_stamps = run.build->headers;
    for (const std::filesystem::path &file : {project.path, project.sourcePath}) {
        if (!file.empty())
            held->m_stamps[canonicalPath(file)] = fileStamp(file);
    }
    for (const PlannedArgument &argument : plan.arguments) {
        const ElementType &type = argument.data.type;
        const bool isArray =
            argument.binding == Binding::Buffer && argument.info.isBuffer() && packedSize(type) == type.size;
        const bool isNumber = argument.binding == Binding::Value && type.lanes.size() == 1;
        if (given.contains(argument.info.name) && (isNumber || (isArray && contains(argument.text, "@")))
            && !type.isRecord && isFloating(type.lanes[0].type) && !isFollowed(argument, plan, project.setup))
            (isArray ? held->m_arrays : held->m_numbers).push_back(argument.info.name);
    }
    return held;
}

bool HeldRun::isCurrent() const
{
    return std::ranges::all_of(m_stamps, [](const auto &file) { return fileStamp(file.first) == file.second; });
}

void HeldRun::adopt(const std::vector<Descriptor> &blocks)
{
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        PlannedArgument &argument = argumentNamed(m_arrays.at(index));
        argument.data.bytes = std::make_shared<const Bytes>(blocks[index], argument.data.bytes->size());
        argument.mayRunInPlace = true;
    }
}

bool HeldRun::setNumber(const std::string &name, double number)
{
    Buffer &data = argumentNamed(name).data;
    const auto bytes = std::make_shared<Bytes>(data.type.size);
    store(data.type.lanes.at(0).type, number, bytes->data());
    return !std::ranges::equal(std::exchange(data.bytes, bytes)->span(), bytes->span());
}

PlannedArgument &HeldRun::argumentNamed(const std::string &name)
{
    return m_plan.arguments.at(m_plan.find(name) - m_plan.arguments.data());
}

HeldRun::Outputs HeldRun::repeat(LaunchPreparer &preparer, WorkerPool &workers, const JobContext &job) const
{
    const JobContext silent = job.silenced();
    const double seconds = m_request.limits.run;
    DeviceWorker &worker = workers.acquire(m_request.device, m_source);
    const protocol::Ran ran =
        worker.keeps(m_slot)
            ? worker.repeat({.wantOutputs = true, .slot = m_slot, .lendsOutputs = true}, seconds, silent)
            : PlanExecutor(preparer.build(m_request, workers, silent).worker, seconds, silent)
                  .once(m_plan, true, m_slot)
                  .ran;
    Outputs outputs{.nanoseconds = ran.samples.front().kernel};
    for (std::size_t index = 0; index < m_plan.arguments.size(); ++index) {
        const PlannedArgument &argument = m_plan.arguments[index];
        if (argument.hasContents() && ran.outputs[index])
            outputs.arrays.emplace_back(argument.info.name, bufferAfter(m_plan, index, ran.outputs));
    }
    return outputs;
}

void execute(const JobScope<RepeatRequest> &context)
{
    for (const std::uint64_t slot : context.request.released)
        context.workers.release(slot);
    if (context.request.run)
        context.job.publish(context.request.run->repeat(context.preparer, context.workers, context.job));
}

} // namespace kernelpad
