#include "core/model/Interval.h"

#include <algorithm>
#include <cmath>

namespace kernelpad {
namespace {

/// The interval of 21 values, from the 5th to the 17th, has hardly more than the wanted confidence.
constexpr std::size_t blockCount = 21;

/// The number of values below the true median is binomial, which gives the ranks that enclose it.
Interval fromRanks(std::vector<double> values)
{
    if (values.empty())
        return {};
    std::ranges::sort(values);
    const std::size_t count = values.size();
    const auto n = double(count);
    double logChance = -n * std::log(2.0); // Of exactly `outside` values on one side.
    double tail = std::exp(logChance);
    std::size_t outside = 0;
    for (;; ++outside) {
        logChance += std::log((n - double(outside)) / double(outside + 1));
        if (1 - 2 * (tail + std::exp(logChance)) < wantedConfidence)
            break;
        tail += std::exp(logChance);
    }
    return {(values[(count - 1) / 2] + values[count / 2]) / 2, values[outside], values[count - 1 - outside],
            std::min(1 - 2 * tail, wantedConfidence)};
}

} // namespace

double Interval::spread() const
{
    return median > 0 ? std::max(high - median, median - low) / median : 0;
}

double medianOf(std::span<const double> values)
{
    return fromRanks({values.begin(), values.end()}).median;
}

Interval medianInterval(std::span<const double> values)
{
    Interval result = fromRanks({values.begin(), values.end()});
    if (values.size() < 2 * blockCount)
        return result;
    std::vector<double> medians;
    for (std::size_t block = 0; block < blockCount; ++block) {
        const std::size_t first = block * values.size() / blockCount;
        medians.push_back(medianOf(values.subspan(first, (block + 1) * values.size() / blockCount - first)));
    }
    const Interval ofBlocks = fromRanks(medians);
    result.low = std::min(result.low, ofBlocks.low);
    result.high = std::max(result.high, ofBlocks.high);
    return result;
}

Interval ratioInterval(std::span<const double> a, std::span<const double> b)
{
    std::vector<double> logarithms(std::min(a.size(), b.size()));
    for (std::size_t pair = 0; pair < logarithms.size(); ++pair)
        logarithms[pair] = std::log(std::max(a[pair], 1.0) / std::max(b[pair], 1.0));
    const Interval interval = medianInterval(logarithms);
    return {std::exp(interval.median), std::exp(interval.low), std::exp(interval.high), interval.confidence};
}

std::string_view nameOf(Pace pace)
{
    return pace == Pace::Faster ? "faster" : pace == Pace::Slower ? "slower" : "indistinguishable";
}

Pace paceOf(const Interval &ratio)
{
    if (ratio.confidence < wantedConfidence)
        return Pace::Indistinguishable;
    return ratio.low > 1 + smallestDifference          ? Pace::Slower
           : ratio.high * (1 + smallestDifference) < 1 ? Pace::Faster
                                                       : Pace::Indistinguishable;
}

Clock soundClock(Clock trusted, std::span<const LaunchTime> launches)
{
    // The host's time encloses the device's. It may be much longer by chance, but not every time.
    const auto isImpossible = [](const LaunchTime &launch) {
        return launch.device == 0 || double(launch.device) > 1.05 * double(launch.host) + 2000;
    };
    const auto missesMost = [](const LaunchTime &launch) {
        return double(launch.host) > 2 * double(launch.device) + 20e6;
    };
    const bool isFalse = 2 * std::ranges::count_if(launches, isImpossible) > std::ssize(launches)
                         || (launches.size() >= 3 && std::ranges::all_of(launches, missesMost));
    return isFalse ? Clock::Host : trusted;
}

} // namespace kernelpad
