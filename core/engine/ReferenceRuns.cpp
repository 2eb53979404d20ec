// The part of LaunchPreparer that runs the references of a plan.

#include "core/engine/LaunchPreparer.h"
#include "core/engine/PlanExecutor.h"
#include "core/project/ProjectFile.h"

#include <algorithm>

namespace kernelpad {
namespace {

/// The reference's source, with the values that the plan has.
Project projectOf(const Reference &reference, const Project &project)
{
    Project other = openProject(reference.file).project;
    other.path = project.path.empty() ? project.sourcePath : project.path; // The values' paths start there.
    other.setup = reference.plan->writtenOut(project.setup);
    other.setup.kernel = reference.kernel;
    other.setup.expectations = {};
    other.setup.setLaunch({reference.plan->launch.global, reference.plan->launch.local});
    return other;
}

/// Puts what another source's kernel has written where the plan has its argument of the same name.
std::vector<BytesPtr> outputsAsIn(const Plan &plan, const Plan &other, const std::vector<BytesPtr> &outputs,
                                  const std::string &buffer)
{
    const PlannedArgument *written = other.find(buffer);
    if (!written || !written->info.isWritable())
        fail(Status::BadInput, "{} has no argument '{}' that it can write", other.kernel.name, buffer);
    for (const PlannedArgument &argument : other.arguments) {
        const PlannedArgument *own = plan.find(argument.info.name);
        if (!own && argument.isDefault && argument.binding != Binding::Local)
            fail(Status::BadInput, "{} has no value for its argument '{}': name it as {} does, or give it one",
                 other.kernel.name, argument.info.name, plan.kernel.name);
        if (own && argument.hasContents() && !argument.data.isLike(own->data))
            fail(Status::BadInput, "{} takes '{}' as {}, and {} as {}", other.kernel.name, argument.info.name,
                 argument.info.declaration(), plan.kernel.name, own->info.declaration());
    }
    std::vector<BytesPtr> moved(plan.arguments.size());
    moved[&plan.ownerOf(*plan.find(buffer)) - plan.arguments.data()] =
        bufferAfter(other, written - other.arguments.data(), outputs).bytes;
    return moved;
}

} // namespace

PlanPtr LaunchPreparer::withReferences(const PlanPtr &plan, const LaunchRequest &request, const Built &built,
                                       const JobContext &job)
{
    const std::scoped_lock lock(m_referencesMutex);
    const auto keyOf = [&](const Reference &reference) {
        return format("{} {} {}", built.identity, plan->stepSerial, reference.plan->identity);
    };
    std::erase_if(m_references,
                  [&](const auto &run) { return std::ranges::count(plan->references, run.first, keyOf) == 0; });
    if (plan->references.empty())
        return plan;

    Plan completed = *plan;
    for (const Reference &reference : plan->references) {
        const Plan &other = *reference.plan;
        const auto indexIn = [&](const Plan &of) -> std::size_t {
            return of.find(reference.buffer) - of.arguments.data();
        };
        if (!m_references.contains(keyOf(reference))) {
            const std::string name = !reference.file.empty()    ? reference.file.filename().string()
                                     : reference.device.empty() ? i18n("kernel ") + other.kernel.name
                                                                : i18n("device ") + reference.device;
            auto outputs =
                within(i18n("the reference ") + name, [&] { return runReference(reference, request, built, job); });
            m_references[keyOf(reference)] = std::move(outputs);
        }
        completed.arguments[indexIn(*plan)].expected =
            bufferAfter(other, indexIn(other), m_references[keyOf(reference)]);
    }
    return std::make_shared<const Plan>(std::move(completed));
}

std::vector<BytesPtr> LaunchPreparer::runReference(const Reference &reference, LaunchRequest request,
                                                   const Built &built, const JobContext &job)
{
    const JobContext silent = job.silenced();
    job.report(WorkProgress{i18n("running the reference")});
    DeviceWorker *worker = &built.worker;
    Plan plan = *reference.plan;
    if (!reference.device.empty()) {
        request.device = otherDevice(reference.device, request.device, job);
        const Built there = build(request, m_referenceWorkers, silent);
        plan = planMovedTo(plan, there.result->program, request.device);
        worker = &there.worker;
    } else if (!reference.file.empty()) {
        if (plan.step > 1)
            fail(Status::BadInput, "a kernel in another file cannot follow the steps of a fed input");
        request.project = projectOf(reference, request.project);
        request.program.reset();
        const Built there = build(request, m_referenceWorkers, silent);
        plan = *this->plan(request, there.result->program, silent);
        worker = &there.worker;
    }
    PlanExecutor::Outputs outputs = PlanExecutor(*worker, request.limits.run, silent).once(plan, true);
    if (const std::uint64_t unwritten = outputs.unwritten[reference.buffer].count)
        fail(Status::BadInput, "it did not write {} of '{}', which is noinit", formatCount(unwritten, "value"),
             reference.buffer);
    job.report(WorkProgress());
    return reference.file.empty() ? std::move(outputs.ran.outputs)
                                  : outputsAsIn(*reference.plan, plan, outputs.ran.outputs, reference.buffer);
}

} // namespace kernelpad
