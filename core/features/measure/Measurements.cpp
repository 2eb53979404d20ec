#include "core/features/measure/Measurements.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace kernelpad {

std::string_view nameOf(StopReason reason)
{
    constexpr std::array names{"unfinished", "converged", "time-limit", "sample-limit", "decided"};
    return names.at(static_cast<std::size_t>(reason));
}

std::string_view explain(StopReason reason)
{
    constexpr std::array texts{"not finished", "the interval is tight", "time was up", "the most that are kept",
                               "its rank was clear"};
    return texts.at(static_cast<std::size_t>(reason));
}

std::string formatSpread(const Interval &interval)
{
    const double percent = 100 * interval.spread();
    return interval.confidence > 0 ? format("± {:.{}f} %", percent, percent < 0.1 ? 2 : percent < 10 ? 1 : 0) : "";
}

std::string formatTimeInterval(const Interval &time)
{
    if (time.confidence <= 0)
        return "no interval";
    // Both ends in the median's unit, with enough digits to tell them apart.
    const int power = std::clamp(static_cast<int>(std::log10(std::max(time.median, 1.0))) / 3, 0, 3);
    const double unit = std::pow(1000.0, power);
    const double width = std::max(time.high - time.low, time.median / 2000) / unit;
    const int decimals =
        power == 0 || width <= 0 ? 0 : std::clamp(1 - static_cast<int>(std::floor(std::log10(width))), 0, 3);
    return format("{:.0f} % interval {:.{}f} to {:.{}f} {}", std::floor(100 * time.confidence + 1e-6), time.low / unit,
                  decimals, time.high / unit, decimals, std::array{"ns", "µs", "ms", "s"}.at(power));
}

std::string formatRates(const Workload &work, double nanoseconds)
{
    const double perSecond = 1e9 / std::max(nanoseconds, 1.0);
    std::vector<std::string> parts;
    if (work.movedBytes() > 0)
        parts.push_back(formatRate(work.bytes * perSecond, "B/s") + (work.isEstimate ? " (estimate)" : ""));
    if (work.flops > 0)
        parts.push_back(formatRate(work.flops * perSecond, "FLOP/s"));
    return join(parts, " · ");
}

std::string formatPace(const Interval &ratio)
{
    const Pace pace = paceOf(ratio);
    const Interval shown = pace == Pace::Faster ? Interval{1 / ratio.median, 1 / ratio.high, 1 / ratio.low} : ratio;
    const int decimals = shown.median >= 10 ? 1 : shown.high - shown.low < 0.02 ? 3 : 2;
    const std::string ends = format("{:.{}f} to {:.{}f}", shown.low, decimals, shown.high, decimals);
    if (pace == Pace::Indistinguishable)
        return format("indistinguishable ({:.{}f}× the time, {})", shown.median, decimals, ends);
    return format("{:.{}f}× {} ({})", shown.median, decimals, nameOf(pace), ends);
}

std::string_view Correctness::name() const
{
    return result == Result::Right ? "right" : result == Result::Wrong ? "wrong" : "unchecked";
}

std::string TimeComparison::text() const
{
    if (!problem.ok())
        return format("not compared with {}: {}", target, problem.message);
    if (!hasSameInputs)
        return format("{}; it takes {:.3g}× the time of {}", outputs.message, ratio.median, target);
    return format("{} {} {}{}; {}", formatPace(ratio), paceOf(ratio) == Pace::Indistinguishable ? "from" : "than",
                  target, own.clock == Clock::Host ? " by the host's clock" : "", outputs.message);
}

Correctness Profile::correctness() const
{
    Correctness check = expectation;
    for (const TimeComparison &timeComparison : timeComparisons) {
        if (expectation.result == Correctness::Result::Unchecked && timeComparison.outputs.result > check.result)
            check = {timeComparison.outputs.result,
                     format("against {}, {}", timeComparison.target, timeComparison.outputs.message)};
    }
    return check;
}

const Command &Profile::firstLaunch() const
{
    static const Command none;
    const auto found = std::ranges::find(firstRun, Command::Kind::Kernel, &Command::kind);
    return found == firstRun.end() ? none : *found;
}

std::string Scaling::text() const
{
    std::uint64_t timed = 0;
    std::uint64_t failed = 0;
    for (const Line &line : lines) {
        for (const Point &point : line.points)
            ++(point.timing.samples > 0 ? timed : failed);
    }
    return format("measured {}{}", formatCount(timed, "point"), failed > 0 ? format(" ({} more failed)", failed) : "");
}

std::vector<std::pair<std::string, std::string>> factsOf(const KernelInfo &kernel, const ResourceUse &resources)
{
    std::string largest = formatCount(kernel.maxGroupSize, "work-item");
    if (kernel.statedGroupSize != kernel.maxGroupSize)
        largest = format("up to {}; the driver states {}", formatCount(kernel.maxGroupSize), kernel.statedGroupSize);
    std::vector<std::pair<std::string, std::string>> facts{
        {"Largest group", largest}, {"Preferred group", format("a multiple of {}", kernel.preferredMultiple)}};
    if (!kernel.requiredGroupSize.empty())
        facts.emplace_back("Required group", formatShape(kernel.requiredGroupSize));
    facts.emplace_back("Local memory",
                       formatBytes(double(resources.localMemory.value_or(kernel.localMemory))) + " a group");
    facts.emplace_back("Private memory", kernel.tellsPrivateMemory
                                             ? formatBytes(double(kernel.privateMemory)) + " a work-item"
                                             : "not told by this driver");
    if (resources.registers)
        facts.emplace_back("Registers", format("{} a work-item", *resources.registers));
    if (resources.stack)
        facts.emplace_back("Stack", formatBytes(double(*resources.stack)));
    if (resources.spillStores && resources.spillLoads)
        facts.emplace_back("Spills", format("{} stored, {} loaded", formatBytes(double(*resources.spillStores)),
                                            formatBytes(double(*resources.spillLoads))));
    return facts;
}

} // namespace kernelpad
