#include "core/model/DataScale.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <span>

namespace kernelpad {
namespace {

/// Neighbours set the scale, so that the large end of a ramp or a decay hides nothing at the small end.
constexpr std::uint64_t blockLength = 64;
constexpr std::uint64_t mostSampled = 1024;

struct Precision
{
    double relative;
    double amidSigns; ///< Of the neighbours' typical size, where they lie on both sides of zero.
    double epsilon;
    double smallestNormal;
};

Precision precisionOf(ScalarType type)
{
    return type == ScalarType::Half    ? Precision{2e-3, 2e-3, 1e-4, 0x1p-14} // Halves are computed as floats.
           : type == ScalarType::Float ? Precision{1e-5, 5e-5, FLT_EPSILON, FLT_MIN}
                                       : Precision{1e-12, 1e-12, DBL_EPSILON, DBL_MIN};
}

/// The median of the `sizes` of those among `count` values that are not zero. It is less if many are far smaller, since
/// they are then data of another scale, and not sums that happen to cancel. A few spikes have no typical size.
double typicalOf(std::span<double> sizes, std::size_t count)
{
    if (sizes.size() < 2 || 4 * sizes.size() < count)
        return 0;
    const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
    std::nth_element(sizes.begin(), middle, sizes.end());
    const auto low = std::min(middle, sizes.begin() + std::max<std::ptrdiff_t>(1, std::ssize(sizes) / 8));
    std::nth_element(sizes.begin(), low, middle);
    return std::min(*middle, 16 * *low);
}

} // namespace

double defaultRelativeTolerance(ScalarType type)
{
    return precisionOf(type).relative;
}

void Allowance::widen(double other, bool alsoForZero, double expected)
{
    error = std::max(error, other);
    admitsZero = admitsZero || (alsoForZero && std::abs(expected) <= other);
}

DataScale::DataScale(Buffer expected, std::vector<Allowance> sums)
    : m_expected(std::move(expected))
    , m_count(m_expected.count())
    , m_sums(std::move(sums))
    , m_lanes(m_expected.type.lanes.size())
    , m_floors((m_count / blockLength + 1) * m_lanes.size())
{
    for (std::atomic<double> &floor : m_floors)
        floor.store(NAN, std::memory_order_relaxed);
    const std::uint64_t stride = m_count / mostSampled | 1; // Odd, so as not to stay in one column.
    for (std::size_t lane = 0; lane < m_lanes.size(); ++lane) {
        std::vector<double> sizes;
        std::size_t sampled = 0;
        for (std::uint64_t element = 0; element < m_count; element += stride, ++sampled) {
            if (const double size = std::abs(toDouble(m_expected.at({element, lane}))); std::isfinite(size) && size > 0)
                sizes.push_back(size);
        }
        m_lanes[lane] = {typicalOf(sizes, sampled), sizes.empty() ? 0 : std::ranges::max(sizes)};
    }
}

double DataScale::floorOf(std::uint64_t block, std::size_t lane) const
{
    const std::uint64_t length = std::min(blockLength, m_count);
    const std::uint64_t first = std::min(block * blockLength, m_count - length);
    const ScalarType type = m_expected.type.lanes[lane].type;
    std::array<double, blockLength> sizes{};
    std::size_t count = 0;
    std::size_t negatives = 0;
    std::size_t zeros = 0;
    withType(type, [&]<typename T>(T) {
        for (std::uint64_t element = first; element < first + length; ++element) {
            const auto value = double(loadAs<T>(m_expected.bytes->data() + m_expected.offsetOf({element, lane})));
            zeros += value == 0 ? 1 : 0;
            if (std::isfinite(value) && value != 0) {
                negatives += value < 0 ? 1 : 0;
                sizes[count++] = std::abs(value);
            }
        }
    });
    const Precision precision = precisionOf(type);
    const double nearby = typicalOf(std::span(sizes).first(count), length);
    const double overall = precision.epsilon * m_lanes[lane].typical;
    // Many zeros beside one sign are what is left of both signs after a clamp.
    if ((negatives > 0 && negatives < count) || zeros >= blockLength / 4)
        return std::max(precision.amidSigns * nearby, 8 * overall);
    return -std::max(precision.relative * nearby, overall);
}

Allowance DataScale::at(Cell cell) const
{
    const ScalarType type = m_expected.type.lanes[cell.lane].type;
    const Precision precision = precisionOf(type);
    const double expected = toDouble(m_expected.at(cell));
    const double size = std::abs(expected);
    std::atomic<double> &known = m_floors[cell.element / blockLength * m_lanes.size() + cell.lane];
    double floor = known.load(std::memory_order_relaxed);
    if (std::isnan(floor)) {
        floor = floorOf(cell.element / blockLength, cell.lane);
        known.store(floor, std::memory_order_relaxed);
    }

    Allowance allowance = m_sums.empty() ? Allowance() : m_sums[cell.element * m_lanes.size() + cell.lane];
    allowance.widen(precision.relative * size, true, expected);
    allowance.widen(floor < 0 && size > 0 ? std::min(-floor, size / 2) : std::abs(floor), true, expected);
    // Below the normal numbers precision runs out, and a device may flush them to zero.
    if (size > 0 && size < precision.smallestNormal) {
        const bool isTail = m_lanes[cell.lane].largest * precision.relative > precision.smallestNormal;
        const double step = type == ScalarType::Half ? 0x1p-10 : precision.epsilon;
        allowance.widen(precision.smallestNormal * (isTail ? 1 : step), isTail, expected);
    }
    return allowance;
}

} // namespace kernelpad
