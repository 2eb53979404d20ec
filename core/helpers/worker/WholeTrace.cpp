#include "core/helpers/worker/WholeTrace.h"

#include <numeric>

namespace kernelpad {
namespace {

constexpr std::uint64_t itemsPerRound = 1024;
constexpr std::uint64_t itemsPerShuffle = 1 << 20;
/// What a launch counts for toward the limit, so that a script that launches empty kernels for ever meets it too.
constexpr std::uint64_t instructionsPerLaunch = 5000;
/// The limits are those of the whole worker, which its parent keeps.
constexpr TraceOptions wholeOptions{.memoryCap = std::uint64_t{1} << 40};
constexpr double unlimitedSeconds = 1e6;

} // namespace

LaunchHook wholeTrace(Tracer &tracer, const protocol::Run &request, std::function<void(protocol::Traced)> send)
{
    return [&tracer, left = request.instructionLimit, seed = request.orderSeed,
            send = std::move(send)](Launch launch, int line, const auto &run) mutable {
        if (launch.range.local.empty())
            launch.range.local = localSizeToSimulate(launch.range.global);
        const IndexSpace space = IndexSpace::of(launch.range);
        protocol::Traced traced{launch.kernel, line, launch.range};
        TraceRound &sum = traced.round;
        tracer.begin(launch, wholeOptions);
        left -= std::min(left, instructionsPerLaunch);
        while (sum.tally.groups < space.groupCount() && sum.halt.cause == Halt::Cause::None) {
            TraceOrder order{.seconds = unlimitedSeconds, .groupInstructions = left, .orderSeed = seed};
            const std::uint64_t items = seed == 0 ? itemsPerRound : itemsPerShuffle;
            order.groups.resize(
                std::clamp<std::uint64_t>(items / space.groupSize(), 1, space.groupCount() - sum.tally.groups));
            std::iota(order.groups.begin(), order.groups.end(), sum.tally.groups);
            tracer.order(order);
            run(launch.range);
            TraceRound round = tracer.collect();
            sum.objects = std::move(round.objects);
            sum.code = std::move(round.code);
            sum.tally.add(round.tally);
            sum.writes.insert(sum.writes.end(), round.writes.begin(), round.writes.end());
            for (const Incident &incident : round.incidents)
                addTo(sum.incidents, incident);
            sum.halt = round.halt;
            if (round.tally.instructions > left && sum.halt.cause == Halt::Cause::None)
                sum.halt.cause = Halt::Cause::Length;
            left -= std::min(left, round.tally.instructions);
        }
        const bool hasHalted = sum.halt.cause != Halt::Cause::None;
        send(std::move(traced));
        if (hasHalted)
            fail(Status::Refused, "the simulator has halted");
    };
}

} // namespace kernelpad
