#include "core/views/Summary.h"

#include "core/base/Outcome.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::uint64_t elementsAtOnce = 1 << 14;
constexpr double realBins = 64;
/// So that each level of a picture has its own.
constexpr double wholeBins = 256;
/// From here on, different integers can be the same double.
constexpr double inexactFrom = 0x1p53;

/// A stretch at a time, so that the lanes of an element are read while it is in the cache.
template<typename Visit>
void forEachCell(const Series &series, const std::vector<std::size_t> &lanes, const std::stop_token &stop, Visit visit)
{
    for (std::uint64_t first = 0, count = series.values.count(); first < count; first += elementsAtOnce) {
        throwIfStopped(stop);
        for (const std::size_t lane : lanes) {
            series.forEach(lane, first, std::min(elementsAtOnce, count - first),
                           [&](std::uint64_t element, double value) {
                               visit(Cell{element, lane}, value);
                           });
        }
    }
}

} // namespace

Summary summarise(const Series &series, std::optional<std::size_t> lane, const std::stop_token &stop)
{
    const auto isExactlyBelow = [&](Cell a, Cell b) {
        const auto exact = [&](Cell cell) {
            return std::visit([](auto value) { return static_cast<long double>(value); }, series.values.at(cell));
        };
        return !series.base && exact(a) < exact(b);
    };
    Summary summary{.low = INFINITY, .high = -INFINITY};
    long double sum = 0; // It cannot overflow, and keeps 11 more bits.
    forEachCell(series, series.lanes(lane), stop, [&](Cell cell, double value) {
        if (!std::isfinite(value)) {
            ++(Series::isUnwritten(value) ? summary.unwritten : std::isnan(value) ? summary.nans : summary.infinities);
            return;
        }
        ++summary.finite;
        sum += value;
        const bool isLarge = std::abs(value) >= inexactFrom;
        if (value < summary.low || (isLarge && value == summary.low && isExactlyBelow(cell, summary.lowest))) {
            summary.low = value;
            summary.lowest = cell;
        }
        if (value > summary.high || (isLarge && value == summary.high && isExactlyBelow(summary.highest, cell))) {
            summary.high = value;
            summary.highest = cell;
        }
    });
    if (summary.finite == 0)
        summary.low = summary.high = 0;
    else
        summary.mean = double(sum / static_cast<long double>(summary.finite));
    return summary;
}

Histogram histogramOf(const Series &series, std::optional<std::size_t> lane, const Summary &summary,
                      const std::stop_token &stop)
{
    if (summary.finite == 0)
        return {};
    const std::vector<std::size_t> lanes = series.lanes(lane);
    const bool isWhole =
        std::ranges::none_of(lanes, [&](std::size_t at) { return isFloating(series.values.type.lanes[at].type); });
    // Divided first, since the whole span may be more than a double holds.
    Histogram histogram{summary.low, summary.high / realBins - summary.low / realBins, isWhole};
    double bins = realBins;
    if (isWhole) {
        const double span = summary.high - summary.low + 1;
        histogram.width = std::ceil(span / wholeBins);
        bins = std::ceil(span / histogram.width);
    } else if (!(histogram.width > 0)) {
        histogram.width = std::max(1.0, std::abs(summary.low) / realBins);
        bins = 1;
    }
    histogram.bins.resize(static_cast<std::size_t>(bins));
    forEachCell(series, lanes, stop, [&](Cell cell, double value) {
        if (!std::isfinite(value))
            return;
        const double position = (value / 2 - histogram.low / 2) / histogram.width * 2;
        Histogram::Bin &bin = histogram.bins[static_cast<std::size_t>(std::clamp(position, 0.0, bins - 1))];
        if (bin.count++ == 0 || cell < bin.first)
            bin.first = cell;
    });
    return histogram;
}

} // namespace kernelpad
