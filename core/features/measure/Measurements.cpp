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
    constexpr std::array texts{translatable("not finished"), translatable("the interval is tight"),
                               translatable("the time limit was reached"), translatable("the most that are kept"),
                               translatable("its rank was clear")};
    return i18n(texts.at(static_cast<std::size_t>(reason)));
}

std::string formatSpread(const Interval &interval)
{
    const double percent = 100 * interval.spread();
    return interval.confidence > 0 ? format("± {:.{}f} %", percent, percent < 0.1 ? 2 : percent < 10 ? 1 : 0) : "";
}

std::string formatTimeInterval(const Interval &time)
{
    if (time.confidence <= 0)
        return i18n("no interval");
    // Both ends in the median's unit, with enough digits to tell them apart.
    const int power = std::clamp(static_cast<int>(std::log10(std::max(time.median, 1.0))) / 3, 0, 3);
    const double unit = std::pow(1000.0, power);
    const double width = std::max(time.high - time.low, time.median / 2000) / unit;
    const int decimals =
        power == 0 || width <= 0 ? 0 : std::clamp(1 - static_cast<int>(std::floor(std::log10(width))), 0, 3);
    return i18n("{:.0f} % interval {:.{}f} to {:.{}f} {}", std::floor(100 * time.confidence + 1e-6), time.low / unit,
                decimals, time.high / unit, decimals, std::array{"ns", "µs", "ms", "s"}.at(power));
}

std::string formatRates(const Workload &work, double nanoseconds)
{
    const double perSecond = 1e9 / std::max(nanoseconds, 1.0);
    std::vector<std::string> parts;
    if (work.movedBytes() > 0)
        parts.push_back(formatRate(work.bytes * perSecond, "B/s") + (work.isEstimate ? i18n(" (estimate)") : ""));
    if (work.flops > 0)
        parts.push_back(formatRate(work.flops * perSecond, "FLOP/s"));
    return join(parts, " · ");
}

std::string formatPace(const Interval &ratio)
{
    const Pace pace = paceOf(ratio);
    const Interval shown = pace == Pace::Faster ? Interval{1 / ratio.median, 1 / ratio.high, 1 / ratio.low} : ratio;
    const int decimals = shown.median >= 10 ? 1 : shown.high - shown.low < 0.02 ? 3 : 2;
    const std::string ends = i18n("{:.{}f} to {:.{}f}", shown.low, decimals, shown.high, decimals);
    if (pace == Pace::Indistinguishable)
        return i18n("indistinguishable ({:.{}f}× the time, {})", shown.median, decimals, ends);
    return format("{:.{}f}× {} ({})", shown.median, decimals, nameOf(pace), ends);
}

std::string_view Correctness::name() const
{
    return result == Result::Right ? "right" : result == Result::Wrong ? "wrong" : "unchecked";
}

std::string TimeComparison::text() const
{
    if (!problem.ok())
        return i18n("not compared with {}: {}", target, problem.message);
    if (!hasSameInputs)
        return i18n("{}; it takes {:.3g}× the time of {}", outputs.message, ratio.median, target);
    return format("{} {} {}{}; {}", formatPace(ratio),
                  paceOf(ratio) == Pace::Indistinguishable ? i18n("from") : i18n("than"), target,
                  own.clock == Clock::Host ? i18n(" by the host's clock") : "", outputs.message);
}

Correctness Profile::correctness() const
{
    Correctness check = expectation;
    for (const TimeComparison &timeComparison : timeComparisons) {
        if (expectation.result == Correctness::Result::Unchecked && timeComparison.outputs.result > check.result)
            check = {timeComparison.outputs.result,
                     i18n("against {}, {}", timeComparison.target, timeComparison.outputs.message)};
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
    return i18n("measured {}{}", formatCount(timed, "point"), failed > 0 ? i18n(" ({} more failed)", failed) : "");
}

} // namespace kernelpad
