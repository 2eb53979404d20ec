#include "core/helpers/simulator/LaunchTrace.h"

#include "core/base/Outcome.h"
#include "core/helpers/simulator/Reachability.h"
#include "core/helpers/simulator/ShuffledRun.h"

#include <thread>

namespace kernelpad::tracer {

namespace {

/// Oclgrind 21.10 keeps the result of every instruction until its group ends: 5 bytes on average, and more for vectors.
constexpr std::uint64_t bytesPerInstruction = 32;
constexpr std::uint64_t mostInstructions = std::uint64_t{1} << 28;

} // namespace

LaunchTrace::LaunchTrace(const Launch &launch, const TraceOptions &options)
    : m_launch(launch)
    , m_options(options)
    , m_space(IndexSpace::of(launch.range))
    , m_available(availableMemory())
{}

std::vector<oclgrind::Size3> LaunchTrace::beginRound(const oclgrind::KernelInvocation &invocation)
{
    if (!std::exchange(m_isOrdered, false))
        return {};
    if (const oclgrind::Kernel &kernel = *invocation.getKernel(); !m_map)
        m_code = reachableCodeOf(kernel, m_map.emplace(kernel, m_launch));
    if (m_order.orderSeed != 0) {
        m_order.groupInstructions = std::min(m_order.groupInstructions, m_available / bytesPerInstruction);
        m_shuffled = runShuffled(invocation, *m_map, m_space, m_order);
        std::tie(m_shuffled->objects, m_shuffled->code) = std::pair(m_map->objects(), m_code);
        return {};
    }
    std::vector<oclgrind::Size3> groups;
    m_positions.clear();
    for (const std::uint64_t group : m_order.groups) {
        const Triple id = tripleOf(group, m_space.groups);
        m_positions[group] = groups.size();
        groups.emplace_back(id[0], id[1], id[2]);
    }
    m_results = std::vector<GroupResult>(groups.size());

    using Clock = std::chrono::steady_clock;
    const std::uint64_t threads =
        std::clamp<std::uint64_t>(groups.size(), 1, std::max(1U, std::thread::hardware_concurrency()));
    const auto time =
        std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(std::min(m_order.seconds, 1e9)));
    m_round = std::make_unique<Round>(
        *m_map, m_launch, m_space, m_options, m_order, Clock::now() + time, m_options.memoryCap / 2 / threads,
        std::min({mostInstructions, m_order.groupInstructions, m_available / bytesPerInstruction / threads}));
    return groups;
}

std::unique_ptr<GroupTrace> LaunchTrace::beginGroup(const oclgrind::WorkGroup &group)
{
    const oclgrind::Size3 id = group.getGroupID(); // Its getGroupIndex() is wrong in two dimensions.
    const std::size_t position = m_positions.at(linearOf({id.x, id.y, id.z}, m_space.groups));
    if (m_round->firstHalted < position)
        throw oclgrind::FatalError("halted", "", 0);
    return std::make_unique<GroupTrace>(*m_round, position, group, m_results[position]);
}

TraceRound LaunchTrace::endRound()
{
    if (std::optional<TraceRound> shuffled = std::exchange(m_shuffled, {}))
        return std::move(*shuffled);
    if (!std::exchange(m_round, nullptr))
        fail(Status::Refused, "the simulator did not start the kernel");
    TraceRound round{.objects = m_map->objects(), .code = m_code};
    for (std::size_t position = 0; position < m_results.size() && round.halt.cause == Halt::Cause::None; ++position) {
        GroupResult &result = m_results[position];
        for (const Incident &incident : result.incidents)
            addTo(round.incidents, incident);
        round.recording = std::move(result.recording);
        round.halt = result.halt;
        if (result.tally.groups == 0 && round.halt.cause == Halt::Cause::None)
            round.halt = {.cause = Halt::Cause::Unsupported,
                          .line = m_map->kernelLine(),
                          .text = i18n("a group could not be set up")};
        if (result.tally.groups > 0) {
            round.tally.add(result.tally);
            m_races.addGroup(result.footprints, m_order.groups[position] * m_space.groupSize(), round);
        }
    }
    m_results = std::vector<GroupResult>();
    round.memoryHeld = m_races.bytesHeld();
    return round;
}

} // namespace kernelpad::tracer
