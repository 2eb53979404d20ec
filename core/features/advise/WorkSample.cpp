#include "core/features/advise/WorkSample.h"

#include "core/features/check/GroupSampler.h"
#include "core/features/check/Simulation.h"

namespace kernelpad {
namespace {

/// About a second for each core.
constexpr std::uint64_t instructionsOfGroup = 4'000'000;
constexpr std::uint64_t instructionsInAll = 10'000'000;
constexpr std::uint64_t mostGroups = 64;

/// The groups at the launch's edges come last, since they may have less to do than most.
std::vector<std::uint64_t> typicalGroups(const IndexSpace &space)
{
    GroupSampler sampler(space);
    const std::vector<std::uint64_t> edges = sampler.next(mostGroups);
    std::vector<std::uint64_t> groups = sampler.next(mostGroups);
    if (groups.size() + edges.size() <= mostGroups)
        groups.insert(groups.end(), edges.begin(), edges.end());
    return groups;
}

} // namespace

WorkSample sampleWork(const CheckScope &context, const PlanPtr &given)
{
    Simulation simulation(context, given);
    const IndexSpace space = simulation.launch().space;
    const std::vector<std::uint64_t> groups = typicalGroups(space);
    WorkSample sample{.plan = simulation.plan()};
    Tally tally;
    double items = 0;
    for (std::size_t done = 0;
         done < groups.size() && ((done < 2 && !sample.isBeginning) || tally.instructions < instructionsInAll);) {
        context.job.report(WorkProgress{i18n("counting the kernel's work on the simulator")});
        // An excerpt ends its round, so long groups go one by one.
        const std::size_t count = tally.instructions < instructionsInAll / 4 ? std::max<std::size_t>(done, 1) : 1;
        const std::span<const std::uint64_t> batch =
            std::span(groups).subspan(done, std::min(count, groups.size() - done));
        const TraceRound round =
            simulation.run({.groups = {batch.begin(), batch.end()}, .excerptInstructions = instructionsOfGroup});
        const bool isExcerpt = round.halt.cause == Halt::Cause::Excerpt;
        if (round.halt.cause != Halt::Cause::None && !isExcerpt)
            fail(Status::Refused, "{}", simulation.launch().explain(round.halt));
        tally.add(round.tally);
        items += double(round.tally.groups * space.groupSize());
        items -= isExcerpt ? double(space.groupSize() - 1 - round.halt.item % space.groupSize()) : 0;
        sample.isBeginning = sample.isBeginning || (isExcerpt && round.halt.isInLoop);
        sample.hasFaults = sample.hasFaults || !findingsOf(round.incidents, simulation.launch()).empty();
        done += std::max<std::uint64_t>(round.tally.groups, 1);
    }
    sample.launch = simulation.launch();
    const double factor = double(space.itemCount()) / std::max(items, 1.0);
    sample.work = KernelWork::of(tally, factor, sample.launch);
    for (const LineTally &line : tally.lines)
        sample.globalBytes += factor * double(line.globalBytes);

    // An excerpt has only some of a group's sub-groups, so the busiest one's share of it is too large.
    for (KernelWork::Line &line : sample.work.lines)
        line.longestShare *= items / double(std::max<std::uint64_t>(tally.groups, 1) * space.groupSize());
    return sample;
}

} // namespace kernelpad
