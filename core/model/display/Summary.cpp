#include "core/model/display/Summary.h"

#include "core/base/Outcome.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::uint64_t elementsAtOnce = 1 << 11;
constexpr double realBins = 64;
/// So that each level of a picture has its own.
constexpr double wholeBins = 256;
/// From here on, different integers can be the same double.
constexpr double inexactFrom = 0x1p53;

/// All lanes of a block in turn, while its elements are in the cache.
template<typename Visit>
void forEachBlock(const Series &series, const std::vector<std::size_t> &lanes, const std::stop_token &stop, Visit visit)
{
    std::vector<double> values;
    for (std::uint64_t first = 0, count = series.values.count(); first < count; first += elementsAtOnce) {
        throwIfStopped(stop);
        values.resize(std::min(elementsAtOnce, count - first));
        for (const std::size_t lane : lanes) {
            series.read(lane, first, values);
            visit(Cell{first, lane}, values);
        }
    }
}

class Summariser
{
public:
    explicit Summariser(const Series &series)
        : m_series(series)
    {}

    void add(Cell first, std::span<const double> values)
    {
        // Most blocks are plain. In four strands, since each step would otherwise wait for the last.
        std::array<double, 4> sums{};
        std::array<double, 4> lows{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
        std::array<double, 4> highs{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
        for (std::size_t at = 0; at + 4 <= values.size(); at += 4) {
            for (std::size_t strand = 0; strand < 4; ++strand) {
                sums[strand] += values[at + strand];
                lows[strand] = std::min(lows[strand], values[at + strand]);
                highs[strand] = std::max(highs[strand], values[at + strand]);
            }
        }
        const double sum = sums[0] + sums[1] + sums[2] + sums[3];
        const double low = std::ranges::min(lows);
        const double high = std::ranges::max(highs);
        if (values.size() % 4 != 0 || !std::isfinite(sum) || std::max(-low, high) >= inexactFrom) {
            for (Cell cell = first; const double value : values) {
                addOne(cell, value);
                ++cell.element;
            }
            return;
        }
        m_sum += sum;
        m_summary.finite += values.size();
        for (const double extreme : {low, high}) {
            if (extreme < m_summary.low || extreme > m_summary.high)
                noteExtreme({first.element + (std::ranges::find(values, extreme) - values.begin()), first.lane},
                            extreme);
        }
    }

    Summary result() const
    {
        Summary summary = m_summary;
        if (summary.finite == 0)
            summary.low = summary.high = 0;
        else
            summary.mean = double(m_sum / static_cast<long double>(summary.finite));
        return summary;
    }

private:
    void addOne(Cell cell, double value)
    {
        if (!std::isfinite(value)) {
            ++(Series::isUnwritten(value) ? m_summary.unwritten
               : std::isnan(value)        ? m_summary.nans
                                          : m_summary.infinities);
            return;
        }
        ++m_summary.finite;
        m_sum += value;
        noteExtreme(cell, value);
    }

    void noteExtreme(Cell cell, double value)
    {
        const auto exact = [this](Cell at) {
            return std::visit([](auto number) { return static_cast<long double>(number); }, m_series.values.at(at));
        };
        const bool mayTie = std::abs(value) >= inexactFrom && !m_series.base;
        if (value < m_summary.low || (mayTie && value == m_summary.low && exact(cell) < exact(m_summary.lowest))) {
            m_summary.low = value;
            m_summary.lowest = cell;
        }
        if (value > m_summary.high || (mayTie && value == m_summary.high && exact(cell) > exact(m_summary.highest))) {
            m_summary.high = value;
            m_summary.highest = cell;
        }
    }

    const Series &m_series;
    Summary m_summary{.low = HUGE_VAL, .high = -HUGE_VAL};
    long double m_sum = 0; ///< It cannot overflow, and keeps 11 more bits.
};

} // namespace

Summary summarise(const Series &series, std::optional<std::size_t> lane, const std::stop_token &stop)
{
    Summariser summariser(series);
    forEachBlock(series, series.lanes(lane), stop, std::bind_front(&Summariser::add, &summariser));
    return summariser.result();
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
    forEachBlock(series, lanes, stop, [&](Cell cell, std::span<const double> values) {
        for (const double value : values) {
            if (std::isfinite(value)) {
                const double position = (value / 2 - histogram.low / 2) / histogram.width * 2;
                Histogram::Bin &bin = histogram.bins[static_cast<std::size_t>(std::clamp(position, 0.0, bins - 1))];
                if (bin.count++ == 0 || cell < bin.first)
                    bin.first = cell;
            }
            ++cell.element;
        }
    });
    return histogram;
}

} // namespace kernelpad
