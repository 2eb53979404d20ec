#include "core/engine/DeviceWorker.h"

#include <csignal>

namespace kernelpad {
namespace {

using namespace protocol;

constexpr double choreSeconds = 60;
/// Long enough for a batch of Live runs to end, which keeps the built program.
constexpr double settleSeconds = 0.15;
/// After the time limit, for a pulse to show that the link is alive.
constexpr double pulseSeconds = 3;

template<typename Reply>
Reply as(Message message)
{
    if (!std::holds_alternative<Reply>(message))
        fail(Status::Crashed, "the worker answered out of turn");
    return std::get<Reply>(std::move(message));
}

/// Drivers also list image formats of their own.
Built withKnownFormats(Built built)
{
    for (KernelInfo &kernel : built.kernels) {
        for (ArgumentInfo &argument : kernel.arguments)
            std::erase_if(argument.imageFormats, std::not_fn(&ImageFormat::isKnown));
    }
    return built;
}

} // namespace

DeviceWorker::DeviceWorker(const HelperCommand &command, const DeviceInfo &device)
    : m_device(device)
    , m_process(device.isRemote() ? command.through(device.address.launcher) : command)
    , m_isTrusted(command.memoryLimit == 0)
{
    if (device.isRemote() && command.memoryLimit > 0)
        post(Task::Open, Confine{command.variables, command.memoryLimit,
                                 command.wrapper.empty() ? std::vector<DeviceInfo>() : std::vector{device}});
    // A confined CPU device has fewer threads, and so fewer compute units, than it was listed with.
    post(Task::Open, OpenDevice{device.address, m_isTrusted && !device.isRemote(),
                                m_isTrusted && device.isRemote() ? device.kind() : "", device.isRemote()});
}

void DeviceWorker::post(Task task, Message request)
{
    m_process.send(std::move(request));
    m_unanswered.push_back(task);
}

void DeviceWorker::beginBuild(const ProgramSource &source, Precompiled precompiled)
{
    if (holds(source))
        return;
    m_source = source;
    m_likelySource.reset();
    m_built.reset();
    m_precompiled = std::move(precompiled);
    post(Task::Build, Build{source.text, source.options, m_precompiled});
}

void DeviceWorker::beginLikelyBuild(const ProgramSource &source)
{
    constexpr std::uint64_t mostWastedNanoseconds = 200'000'000;
    if (!m_source || m_source->options != source.options || !m_built || m_built->nanoseconds > mostWastedNanoseconds
        || m_precompiled.kernels.empty())
        return;
    beginBuild(source, m_precompiled);
    m_likelySource = std::exchange(m_source, {});
}

void DeviceWorker::warmUp()
{
    if (!std::exchange(m_isWarm, true))
        post(Task::Chore, WarmUp());
}

void DeviceWorker::releaseLaunch(std::uint64_t slot)
{
    if (m_kept.erase(slot) > 0 && m_isSound)
        post(Task::Chore, Release{slot});
    m_hasFlushed = m_hasFlushed && !m_kept.empty();
}

void DeviceWorker::settle()
{
    if (m_isSound && !m_unanswered.empty() && m_unanswered.front() >= Task::Build)
        attempt([&] { await(settleSeconds, {{}, [](const JobEvent &) {}}); });
}

Message DeviceWorker::await(double seconds, const JobContext &job)
{
    const Task task = m_unanswered.front();
    bool isOverdue = false;
    try {
        const double allowed = seconds + (m_hasScripts && task == Task::Run ? 0.5 : 0);
        const Deadline deadline = deadlineIn(allowed);
        for (const Deadline last = deadlineIn(allowed + (m_device.isRemote() ? pulseSeconds : 0));;) {
            auto answer = m_process.receive(last, job.stop);
            if (const auto *death = std::get_if<Death>(&answer))
                throw explainDeath(task, *death);
            auto &message = std::get<Message>(answer);
            const bool isInterim = std::holds_alternative<Pulse>(message) || std::holds_alternative<Printed>(message);
            isOverdue = isInterim && std::chrono::steady_clock::now() > deadline;
            if (isOverdue)
                fail(Status::Timeout, "the worker is still at it");
            if (std::holds_alternative<Pulse>(message))
                continue;
            if (auto *printed = std::get_if<Printed>(&message)) {
                m_floodsOutput = printed->droppedBytes > 0;
                job.report(PrintedText{std::move(printed->text), printed->droppedBytes});
                continue;
            }
            if (auto *traced = std::get_if<Traced>(&message); traced && m_takeTrace) {
                m_takeTrace(std::move(*traced));
                continue;
            }
            if (const auto *failed = std::get_if<Failed>(&message)) {
                Outcome outcome = failed->outcome();
                if (task == Task::Open)
                    outcome.status = Status::NoDevice;
                throw Error(outcome);
            }
            m_unanswered.pop_front();
            if (task == Task::Build && std::ranges::count(m_unanswered, Task::Build) == 0) // Not an earlier source's.
                m_built = withKnownFormats(as<Built>(message));
            m_process.takeErrorOutput();
            return std::move(message);
        }
    } catch (const Error &error) {
        m_isSound = error.status() == Status::Cancelled;
        if (error.status() != Status::Timeout || !error.outcome().diagnostics.empty())
            throw;
        m_wasSilent = m_device.isRemote() && task != Task::Open && !isOverdue;
        if (m_wasSilent && m_isTrusted) // A submission could keep the pulses back, to pass for a fault of the link.
            fail(Status::NoDevice,
                 "the connection through '{}' has gone silent, or is too slow to carry the buffers within the time "
                 "limit of {:.3g} s",
                 m_device.address.launcher, seconds);
        throw explainTimeout(task, seconds);
    }
}

void DeviceWorker::awaitChores(const JobContext &job)
{
    while (!m_unanswered.empty())
        await(choreSeconds, job);
}

const Built &DeviceWorker::build(const ProgramSource &source, Precompiled precompiled, double seconds,
                                 const JobContext &job)
{
    if (const auto likely = std::exchange(m_likelySource, {});
        likely == source && precompiled.kernels == m_precompiled.kernels)
        m_source = source;
    while (!holds(source) && std::ranges::count(m_unanswered, Task::Build) > 0)
        await(seconds, job);
    if (!holds(source))
        awaitChores(job);
    beginBuild(source, std::move(precompiled));
    while (!m_built)
        await(seconds, job);
    return *m_built;
}

Macros DeviceWorker::probeMacros(const ProbeMacros &request, double seconds, const JobContext &job)
{
    awaitChores(job);
    post(Task::Chore, request);
    return as<Macros>(await(seconds, job));
}

std::vector<Diagnostic> DeviceWorker::parseScript(const ParseScript &request, const JobContext &job)
{
    awaitChores(job);
    post(Task::Chore, request);
    return as<ScriptParsed>(await(choreSeconds, job)).diagnostics;
}

bool DeviceWorker::Sizes::suit(const Ran &ran) const
{
    const auto hasSize = [this](const BytesPtr &output, std::size_t size) {
        return isScript ? output && output->size() >= size && output->size() % size == 0
                        : !output || output->size() == size;
    };
    const auto isSound = [this](const ScriptStep &step) {
        const auto isBound = [this](const ScriptStep::Argument &argument) {
            return argument.binding != Binding::Buffer || argument.number < bytes.size();
        };
        return step.kind == ScriptStep::Kind::Launch
                   ? step.kernel < kernelCount && std::ranges::all_of(step.arguments, isBound)
                   : step.kind == ScriptStep::Kind::None
                         || (step.buffer < bytes.size()
                             && (step.kind != ScriptStep::Kind::Copy || step.number < bytes.size()));
    };
    const auto isLike = [this](std::uint32_t buffer, std::size_t size) {
        return buffer < bytes.size() && bytes[buffer] == size;
    };
    return std::ranges::equal(ran.outputs, bytes, hasSize)
           && (isScript ? std::ranges::equal(ran.log.buffers, bytes, isLike) : ran.log.buffers.empty())
           && std::ranges::all_of(ran.log.steps, isSound) && isSound(ran.log.last) && isSound(ran.log.next);
}

Ran DeviceWorker::run(Run request, double seconds, const JobContext &job)
{
    const Script &script = request.launch.script;
    Sizes sizes{{}, script.kernels.size(), script.exists()};
    for (const LaunchArgument &argument : request.launch.arguments)
        sizes.bytes.push_back(sizes.isScript                        ? argument.elementSize
                              : argument.binding == Binding::Buffer ? argument.bytes->size()
                                                                    : 0);
    request.launch.script.seconds = seconds;
    m_hasScripts = m_hasScripts || sizes.isScript;
    if (request.keep)
        m_kept[request.slot] = sizes;
    return launch(std::move(request), &sizes, seconds, job);
}

Ran DeviceWorker::runTraced(Run request, double seconds, const JobContext &job, std::function<void(Traced)> take)
{
    m_takeTrace = std::move(take);
    const std::shared_ptr<void> forget(nullptr, [this](void *) { m_takeTrace = nullptr; });
    return run(std::move(request), seconds, job);
}

Ran DeviceWorker::repeat(Repeat request, double seconds, const JobContext &job)
{
    return launch(request, request.wantOutputs ? &m_kept.at(request.slot) : nullptr,
                  seconds + double(request.nanoseconds) / 1e9, job);
}

Times DeviceWorker::time(Time request, TimeLimits limits, const JobContext &job)
{
    awaitChores(job);
    post(Task::Run, request);
    const bool builds = request.isCold && !std::exchange(m_hasFlushed, true); // The kernel that empties the caches.
    auto times = as<Times>(await(limits.run + double(request.nanoseconds) / 1e9 + (builds ? limits.build : 0), job));
    if (times.launches.empty()) {
        m_isSound = false;
        fail(Status::Crashed, "the worker's reply has no times");
    }
    return times;
}

Inspected DeviceWorker::inspect(const std::string &kernel, double seconds, const JobContext &job)
{
    awaitChores(job);
    post(Task::Chore, Inspect{kernel});
    return as<Inspected>(await(seconds, job));
}

void DeviceWorker::beginTrace(BeginTrace request, const JobContext &job)
{
    awaitChores(job);
    m_kept[0] = {};
    post(Task::Run, std::move(request));
    await(choreSeconds, job);
}

TraceRound DeviceWorker::continueTrace(const TraceOrder &order, const JobContext &job)
{
    awaitChores(job);
    post(Task::Run, ContinueTrace{order});
    return as<TraceRound>(await(order.seconds + choreSeconds, job)); // The tracer keeps the time itself.
}

Ran DeviceWorker::launch(Message request, const Sizes *wantedOutputs, double seconds, const JobContext &job)
{
    awaitChores(job);
    m_floodsOutput = false;
    post(Task::Run, std::move(request));
    Ran ran = as<Ran>(await(seconds, job));
    if (ran.samples.empty() || (wantedOutputs && !wantedOutputs->suit(ran))) {
        m_isSound = false;
        fail(Status::Crashed, "the worker's reply does not match the launch");
    }
    if (wantedOutputs && wantedOutputs->isScript) {
        ran.buffers = ran.outputs;
        std::ranges::transform(ran.log.buffers, ran.outputs.begin(),
                               [&](std::uint32_t buffer) { return ran.buffers[buffer]; });
    }
    return ran;
}

Error DeviceWorker::explainTimeout(Task task, double seconds) const
{
    const std::string limit = format("{:.3g} s", seconds);
    if (task == Task::Build) {
        return Error(
            {Status::Timeout, i18n("the compiler did not finish within the time limit of {} and was stopped. Look for "
                                   "a huge unrolled loop, array or macro, or raise the limit",
                                   limit)});
    }
    if (task == Task::Run) {
        return Error(
            {Status::Timeout,
             i18n("the kernel did not finish within the time limit of {} and was stopped{}. Look for a loop that never "
                  "ends or a barrier that only some work-items reach, or raise the limit",
                  limit, m_floodsOutput ? i18n(", while it flooded printf") : "")});
    }
    return Error(
        {Status::NoDevice, m_device.isRemote()
                               ? i18n("no worker answered through '{}' within {}", m_device.address.launcher, limit)
                               : i18n("the driver of {} did not answer within {}", m_device.name, limit)});
}

Error DeviceWorker::explainDeath(Task task, const Death &death)
{
    if (!death.lostLink.empty())
        return Error({Status::NoDevice, death.lostLink});
    if (task == Task::Build) {
        return Error({Status::Crashed, i18n("the driver's compiler crashed ({}). Try another device, or undo your "
                                            "last change to find the code that crashes it",
                                            death.text())});
    }
    if (task != Task::Run)
        return Error({Status::NoDevice,
                      i18n("the driver crashed {} ({})",
                           task == Task::Open ? i18n("while it opened the device") : i18n("between two launches"),
                           death.text())});
    std::string guess;
    if (death.signal == SIGSEGV || death.signal == SIGBUS)
        guess =
            i18n(". The usual causes are an index far outside a buffer or array, a huge private array, and recursion");
    else if (death.signal == SIGABRT)
        guess = i18n(". The usual cause is a write outside a local or private array");
    return Error(
        {.status = Status::Crashed, .message = i18n("the kernel crashed ({}){}", death.text(), guess), .guess = guess});
}

} // namespace kernelpad
