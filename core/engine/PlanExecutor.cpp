#include "core/engine/PlanExecutor.h"

#include <algorithm>
#include <atomic>
#include <set>

namespace kernelpad {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds liveBatch = 50ms;
constexpr auto liveOutputInterval = 500ms;
/// While a slider is dragged, the next value comes within this time, and finds the worker free.
constexpr auto pauseBeforeRepeats = 40ms;

/// An access outside a buffer whose size nobody chose may be Kernelpad's mistake, not the kernel's.
Error withInferredSizes(const Error &error, const Plan &plan)
{
    Outcome outcome = error.outcome();
    const PlannedArgument *argument = plan.find(outcome.argument);
    if (outcome.kind == FailureKind::OutsideBuffer && argument && argument->isDefault)
        outcome.message.insert(0, plan.premiseOf(outcome.argument, 0, false));
    return Error(outcome);
}

bool sameOutputs(const std::vector<BytesPtr> &a, const std::vector<BytesPtr> &b)
{
    return std::ranges::equal(a, b, [](const BytesPtr &x, const BytesPtr &y) {
        return x && y ? x->size() == y->size() && std::memcmp(x->data(), y->data(), x->size()) == 0 : x == y;
    });
}

} // namespace

std::uint64_t timeSpentCompiling(const Timeline &timeline)
{
    constexpr std::uint64_t shortestCompiling = 200'000; // In nanoseconds.
    std::uint64_t compiling = 0;
    std::uint64_t idleFrom = 0;
    std::set<std::string> launched;
    for (const Command &command : timeline) {
        if (command.kind == Command::Kind::Kernel && command.count == 1) {
            const std::uint64_t wait = command.start - std::min(command.start, std::max(command.queued, idleFrom));
            // Without timestamps of the device's, a launch has no wait, and the compiling is part of its duration.
            const bool isOpaque = command.start == command.queued && launched.insert(command.name).second;
            compiling += isOpaque ? command.duration() : wait > shortestCompiling ? wait : 0;
        }
        idleFrom = std::max(idleFrom, command.end);
    }
    return compiling;
}

std::uint64_t newSlot()
{
    static std::atomic<std::uint64_t> last;
    return ++last;
}

PlanExecutor::PlanExecutor(DeviceWorker &worker, double seconds, const JobContext &job)
    : m_worker(worker)
    , m_seconds(seconds)
    , m_job(job)
{}

PlanExecutor::Outputs PlanExecutor::once(const Plan &plan, bool quiet, std::uint64_t slot) const
{
    Launch launch = plan.toLaunch();
    for (LaunchArgument &argument : launch.arguments) {
        if (slot != 0 && argument.binding == Binding::Buffer && argument.image.shape.empty())
            argument.identity = format("{} {} {}", argument.name, static_cast<int>(argument.memory),
                                       static_cast<const void *>(argument.bytes.get()));
    }
    Outputs outputs;
    try {
        outputs.ran = m_worker.run({std::move(launch), slot != 0, quiet, slot}, m_seconds, m_job);
    } catch (const Error &error) {
        throw withInferredSizes(error, plan);
    }
    outputs.unwritten = findUnwritten(plan, outputs.ran.outputs);
    return outputs;
}

protocol::Ran PlanExecutor::record(const Plan &plan, std::uint64_t stepLimit, bool listsSteps) const
{
    Launch launch = plan.toLaunch();
    launch.script.stepLimit = stepLimit;
    launch.script.records = listsSteps;
    return m_worker.run({.launch = std::move(launch), .quiet = true}, m_seconds, m_job);
}

void PlanExecutor::leaveOutCompiling(const Plan &plan, protocol::Ran &ran) const
{
    if (m_worker.device().type == DeviceType::Simulator
        || timeSpentCompiling(ran.timeline) <= ran.samples.front().kernel / 10)
        return;
    protocol::Ran again = record(plan, plan.script->stepLimit, false);
    ran.samples = std::move(again.samples);
    ran.timeline = std::move(again.timeline);
}

/// A kernel may write the poison's value by chance, so cells that hold it are tried again with another poison.
std::map<std::string, CellCount> PlanExecutor::findUnwritten(const Plan &plan,
                                                             const std::vector<BytesPtr> &outputs) const
{
    Launch again = plan.toLaunch();
    std::vector<std::size_t> suspects;
    for (std::size_t index = 0; index < plan.arguments.size(); ++index) {
        const PlannedArgument &argument = plan.arguments[index];
        if (!argument.noInit || poisonedCells(bufferAfter(plan, index, outputs)).count == 0)
            continue;
        const auto bytes = std::make_shared<Bytes>(argument.data.bytes->span());
        std::replace(bytes->data(), bytes->data() + bytes->size(), firstPoison, secondPoison);
        again.arguments[index].bytes = bytes;
        suspects.push_back(index);
    }

    std::map<std::string, CellCount> unwritten;
    const std::vector<BytesPtr> second =
        suspects.empty() ? outputs : m_worker.run({.launch = again, .quiet = true}, m_seconds, m_job).outputs;
    for (const std::size_t index : suspects) {
        const Buffer other = bufferAfter(plan, index, second);
        unwritten[plan.arguments[index].info.name] =
            poisonedCells(bufferAfter(plan, index, outputs),
                          second[index] && other.isLike(bufferAfter(plan, index, outputs)) ? &other : nullptr);
    }
    return unwritten;
}

void PlanExecutor::repeat(const PlanPtr &plan, Outputs shown, const std::string &identity) const
{
    sleepUntil(std::chrono::steady_clock::now() + pauseBeforeRepeats, m_job.stop);
    throwIfStopped(m_job.stop);
    protocol::Ran ran = m_worker.run({.launch = plan->toLaunch(), .keep = true, .quiet = true}, m_seconds, m_job);
    for (auto lastOutputs = std::chrono::steady_clock::now();;) {
        m_job.report(SampleBatch{std::move(ran.samples), ran.clock, identity, std::move(ran.timeline)});
        if (!ran.outputs.empty()) {
            // They differ only if the kernel has a race, or reads what it should not.
            if (!sameOutputs(ran.outputs, shown.ran.outputs)) {
                shown.ran.outputs = std::move(ran.outputs);
                m_job.report(judge(plan, shown.ran.outputs, shown.unwritten, m_job.stop, ran.log));
            }
            ran.outputs.clear();
            lastOutputs = std::chrono::steady_clock::now();
        }
        const bool wantOutputs = std::chrono::steady_clock::now() - lastOutputs > liveOutputInterval;
        ran = m_worker.repeat({liveBatch.count(), wantOutputs}, m_seconds, m_job);
    }
}

} // namespace kernelpad
