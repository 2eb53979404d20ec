#include "core/features/check/OtherOrders.h"

#include "core/engine/Results.h"

namespace kernelpad {

OrderTrial tryOrder(DeviceWorker &simulator, Launch launch, std::uint64_t seed, std::uint64_t instructionLimit,
                    const JobContext &job)
{
    constexpr double secondsToStart = 10;
    constexpr std::size_t mostLaunches = 20;
    OrderTrial trial;
    attempt([&] {
        trial.ran = simulator.runTraced(
            {.launch = std::move(launch), .quiet = true, .instructionLimit = instructionLimit, .orderSeed = seed},
            secondsToStart + double(instructionLimit) / slowestInstructionsPerSecond, job,
            [&](protocol::Traced traced) {
                if (!traced.round.incidents.empty() && trial.launches.size() < mostLaunches)
                    trial.launches.push_back(std::move(traced));
            });
    });
    throwIfStopped(job.stop);
    return trial;
}

std::vector<std::string> differencesBetween(const protocol::Ran &first, const protocol::Ran &second, const Plan &plan)
{
    // Floats that are added in another order round differently.
    const Tolerance rounding{.relative = 1e-3, .absolute = 1e-3};
    std::vector<std::string> notes;
    for (std::size_t index = 0; index < plan.arguments.size(); ++index) {
        const PlannedArgument &argument = plan.arguments[index];
        if (!argument.hasContents() || !argument.info.isWritable())
            continue;
        const Buffer one = bufferAfter(plan, index, first.outputs);
        const Buffer other = bufferAfter(plan, index, second.outputs);
        if (const CellCount cells = compare(one, other, rounding).mismatches; cells.count > 0)
            notes.push_back(i18n("'{}' depends on the order in which the work-items reach their atomics: {}{} is {} in "
                                 "one order and {} in another",
                                 argument.info.name, argument.info.name, one.subscript(cells.first),
                                 one.text(cells.first), other.text(cells.first)));
    }
    return notes;
}

} // namespace kernelpad
