#include "core/features/check/Simulation.h"

#include "core/features/check/GroupSampler.h"
#include "core/project/MemoryBudget.h"

#include <sys/resource.h>

namespace kernelpad {
namespace {

void guarded(const std::function<void()> &work)
{
    try {
        work();
    } catch (const Error &error) {
        if (error.status() == Status::Cancelled)
            throw;
        fail(Status::Refused, "the simulator cannot run this kernel: {}", error.what());
    }
}

/// Two compilers may lay one type out differently. The simulator would then misread the device's buffers, and find
/// faults that the device does not have.
void requireSameLayouts(const KernelInfo &simulated, const KernelInfo &planned)
{
    const auto isAlike = [](const ArgumentInfo &a, const ArgumentInfo &b) {
        const auto x = a.element();
        const auto y = b.element();
        return !x || !y || x->size == y->size;
    };
    if (!std::ranges::equal(simulated.arguments, planned.arguments, isAlike))
        fail(Status::Refused, "the kernel's arguments have other types on the simulator than on the device");
}

/// The simulator has room for any, and would pass what the chosen device refuses to run.
void requireConstantsFit(const Plan &plan, const DeviceInfo &device)
{
    for (const PlannedArgument &argument : plan.arguments) {
        if (argument.info.space == AddressSpace::Constant && argument.hasContents()
            && device.type != DeviceType::Simulator)
            within(i18n("argument '{}'", argument.info.name),
                   [&] { requireConstantFits(argument.data.bytes->size(), device); });
    }
}

TraceOptions traceOptionsFor(const CheckOptions &options, const Range &range, const DeviceInfo &device)
{
    TraceOptions trace{options.model, options.memoryCap};
    if (device.quirks.keepsGroupOnStack) {
        constexpr std::uint64_t usualStack = 8 << 20;
        rlimit limit{};
        const bool isKnown =
            !device.isRemote() && ::getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
        trace.stackBytes = isKnown ? limit.rlim_cur : usualStack;
        trace.itemsOnStack =
            range.local.empty() ? std::min(device.maxGroupSize, productOf(range.global)) : productOf(range.local);
    }
    return trace;
}

/// Those of the chosen device that the source tests and that the simulator has otherwise.
DeviceMacros macrosToImitate(const CheckScope &context, const LaunchRequest &simulated)
{
    if (context.request.device.type == DeviceType::Simulator)
        return {};
    const JobContext silent = context.job.silenced();
    DeviceMacros macros = context.preparer.macrosTested(context.request, context.workers, silent);
    if (macros.empty())
        return macros;
    for (const auto &[name, value] :
         context.preparer.macrosTested(simulated, context.preparer.simulatorWorkers(), silent)) {
        if (macros.contains(name) && macros.at(name) == value)
            macros.erase(name);
    }
    return macros;
}

} // namespace

Simulation::Simulation(const CheckScope &context, const PlanPtr &given)
    : m_request(context.request)
    , m_job(context.job)
    , m_plan(given)
{
    const CheckOptions &options = m_request.check;
    options.model.validate();
    const JobContext silent = m_job.silenced();
    m_request.device =
        within(i18n("not checked"), [&] { return context.preparer.tracedSimulator(silent, context.request.device); });
    const LaunchPreparer::Built built = build(context);
    m_worker = &built.worker;
    m_buildMessages = built.result->diagnostics;
    const Outcome choice = attempt([&] {
        const KernelInfo &kernel =
            built.result->program.choose(given ? given->kernel.name : m_request.project.setup.kernel);
        if (given)
            requireSameLayouts(kernel, given->kernel);
    });
    if (choice.status == Status::Refused || (given && !choice.ok()))
        throw Error(choice).within(i18n("not checked"));
    if (!given) {
        m_plan = context.preparer.plan(m_request, built.result->program, m_job.progressOnly());
        requireConstantsFit(*m_plan, context.request.device);
    }

    Launch launch = m_plan->toLaunch();
    const TraceOptions traceOptions = traceOptionsFor(options, launch.range, context.request.device);
    if (launch.range.local.empty())
        launch.range.local = localSizeToSimulate(launch.range.global);
    m_launch = {launch.kernel,     IndexSpace::of(launch.range), options.model,
                options.memoryCap, built.result->sourcePath,     built.lines};
    m_launch.isCuda = m_plan->kernel.isCuda();
    within(i18n("not checked"), [&] {
        guarded([&] { m_worker->beginTrace({std::move(launch), traceOptions}, silent); });
    });
}

TraceRound Simulation::run(TraceOrder order)
{
    order.seconds = order.seconds > 0 ? order.seconds : m_request.limits.run;
    TraceRound round;
    guarded([&] {
        round = m_worker->continueTrace(order, m_job.silenced());
        round.validate(m_launch.space);
        if (round.objects.size() < std::max(m_plan->arguments.size(), m_launch.objects.size())
            || round.tally.groups > order.groups.size())
            fail(Status::Crashed, "its trace does not match the launch");
    });
    m_launch.objects = std::move(round.objects);
    for (std::size_t index = 0; index < m_plan->arguments.size(); ++index) {
        if (const PlannedArgument &argument = m_plan->arguments[index];
            argument.binding == Binding::Buffer || argument.binding == Binding::Local)
            std::tie(m_launch.objects[index].type, m_launch.objects[index].shape) =
                std::pair(argument.data.type, Shape{argument.data.count()});
    }
    return round;
}

OrderTrial Simulation::runInOrder(std::uint64_t seed, std::uint64_t instructionLimit)
{
    OrderTrial trial = tryOrder(*m_worker, m_plan->toLaunch(), seed, instructionLimit, m_job.silenced());
    for (const protocol::Traced &traced : trial.launches) {
        traced.round.validate(m_launch.space);
        if (traced.round.objects.size() != m_launch.objects.size())
            fail(Status::Crashed, "its trace does not match the launch");
    }
    return trial;
}

/// A source that builds for the chosen device has no error in it, but something that the simulator lacks.
LaunchPreparer::Built Simulation::build(const CheckScope &context) const
{
    BuildResultPtr result;
    try {
        return context.preparer.build(m_request, context.preparer.simulatorWorkers(),
                                      {m_job.stop,
                                       [&](const JobEvent &event) {
                                           result = std::holds_alternative<BuildResultPtr>(event)
                                                        ? std::get<BuildResultPtr>(event)
                                                        : result;
                                       }},
                                      {macrosToImitate(context, m_request)});
    } catch (const Error &error) {
        if (error.status() == Status::NoDevice)
            throw error.within(i18n("not checked"));
        if (error.status() == Status::Cancelled || error.status() == Status::BadInput)
            throw;
        if (error.status() == Status::BuildFailed)
            context.preparer.build(context.request, context.workers, m_job);
        throw Error({Status::Refused, i18n("not checked: the simulator cannot take this source: {}", error.what()),
                     result ? result->diagnostics : std::vector<Diagnostic>()});
    }
}

} // namespace kernelpad
