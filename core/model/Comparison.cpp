#include "core/model/Comparison.h"

#include "core/base/Outcome.h"
#include "core/model/DataScale.h"

#include <bit>

namespace kernelpad {
namespace {

/// The number of representable values between two floats.
template<typename T>
double ulpDistance(T a, T b)
{
    constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(T) - 1);
    const auto rank = [](T value) {
        const std::uint64_t bits = std::bit_cast<BitsOf<T>>(value);
        return bits & sign ? sign - (bits - sign) : sign + bits;
    };
    return double(std::max(rank(a), rank(b)) - std::min(rank(a), rank(b)));
}

/// A mismatch within so many times the default tolerance is still in a float's last digits.
constexpr double roundingFactor = 20;

bool isDefault(const Tolerance &tolerance)
{
    return !tolerance.relative && !tolerance.absolute && !tolerance.ulps;
}

template<typename T>
class Matcher
{
public:
    Matcher(const Tolerance &tolerance, ScalarType type)
        : m_relative(isDefault(tolerance) ? defaultRelativeTolerance(type) : tolerance.relative.value_or(0))
        , m_absolute(tolerance.absolute.value_or(0))
        , m_ulps(tolerance.ulps.value_or(0))
        , m_scale(tolerance.scale.get())
    {}

    bool operator()(T got, T expected, Cell cell) const
    {
        if constexpr (isReal<T>) {
            const auto a = double(got);
            const auto b = double(expected);
            if (!std::isfinite(a) || !std::isfinite(b))
                return a == b || (std::isnan(a) && std::isnan(b));
            if (std::abs(a - b) <= m_absolute + m_relative * std::abs(b))
                return true;
            if (!m_scale)
                return ulpDistance(got, expected) <= m_ulps;
            const Allowance allowance = m_scale->at(cell);
            return a == 0 ? allowance.admitsZero : std::abs(a - b) <= allowance.error;
        } else {
            return got == expected;
        }
    }

private:
    double m_relative;
    double m_absolute;
    double m_ulps;
    const DataScale *m_scale;
};

/// Calls `visit(cell, a, b)` for one lane of every element.
template<typename T, typename Visit>
void forEachPair(const Buffer &a, const Buffer &b, std::size_t lane, const std::stop_token &stop, Visit visit)
{
    const std::byte *left = a.bytes->data() + a.type.lanes[lane].offset;
    const std::byte *right = b.bytes->data() + a.type.lanes[lane].offset;
    const std::size_t stride = a.type.size;
    const std::uint64_t count = a.count();
    for (std::uint64_t element = 0; element < count; ++element) {
        if (element % (1 << 20) == 0)
            throwIfStopped(stop);
        visit(Cell{element, lane}, loadAs<T>(left + element * stride), loadAs<T>(right + element * stride));
    }
}

template<typename T>
double errorBetween(T got, T expected)
{
    if constexpr (isReal<T>) {
        const double error = std::abs(double(got) - double(expected));
        return std::isnan(error) ? INFINITY : error;
    } else {
        return double(std::uint64_t(std::max(got, expected)) - std::uint64_t(std::min(got, expected)));
    }
}

void noteError(Comparison &result, double error, double expected)
{
    result.largestError = std::max(result.largestError, error);
    if (expected != 0 && !(error <= result.largestRelativeError * std::abs(expected)))
        result.largestRelativeError =
            std::max(result.largestRelativeError, std::isinf(error) ? error : error / std::abs(expected));
}

Comparison compareAt(const std::shared_ptr<const DataScale> &scale, const Buffer &got, const Buffer &expected,
                     const Tolerance &tolerance, const std::stop_token &stop)
{
    Comparison result{.tolerance = tolerance};
    result.tolerance.scale = isDefault(tolerance) ? scale : nullptr;
    double largest = -1;
    bool expectsNonZero = false;
    bool tellsZero = false;
    bool isRounding = true;
    for (std::size_t lane = 0; lane < got.type.lanes.size(); ++lane) {
        withType(got.type.lanes[lane].type, [&]<typename T>(T) {
            const Matcher<T> match(result.tolerance, got.type.lanes[lane].type);
            const double factor = sizeof(T) > 2 ? roundingFactor : roundingFactor / 4; // A half has only three digits.
            forEachPair<T>(got, expected, lane, stop, [&](Cell cell, T a, T b) {
                expectsNonZero = expectsNonZero || b != T{};
                tellsZero = tellsZero || !match(T{}, b, cell);
                if (a == b)
                    return;
                if (std::isnan(double(a)) && std::isnan(double(b))) {
                    ++result.expectedNans;
                    return;
                }
                const double error = errorBetween(a, b);
                noteError(result, error, double(b));
                if (match(a, b, cell))
                    return;
                result.mismatches.add(cell);
                isRounding = isRounding && isReal<T> && std::isfinite(error) && a != T{}
                             && error <= factor * scale->at(cell).error;
                if (error > largest) {
                    largest = error;
                    result.worst = cell;
                }
            });
        });
    }
    result.zerosWouldMatch = expectsNonZero && !tellsZero;
    result.looksLikeRounding = isRounding && result.mismatches.count > 0;
    return result;
}

} // namespace

void CellCount::add(Cell cell)
{
    if (count++ == 0 || cell < first)
        first = cell;
}

bool matches(const Buffer &got, const Buffer &expected, Cell cell, const Tolerance &tolerance)
{
    return withType(got.type.lanes[cell.lane].type, [&]<typename T>(T) {
        const std::size_t offset = got.offsetOf(cell);
        return Matcher<T>(tolerance, got.type.lanes[cell.lane].type)(loadAs<T>(got.bytes->data() + offset),
                                                                     loadAs<T>(expected.bytes->data() + offset), cell);
    });
}

Comparison compare(const Buffer &got, const Buffer &expected, const Tolerance &tolerance, const std::stop_token &stop,
                   const std::vector<Buffer> &inputs)
{
    Comparison result = compareAt(tolerance.scale ? tolerance.scale : std::make_shared<const DataScale>(expected), got,
                                  expected, tolerance, stop);
    if (result.mismatches.count == 0 || !isDefault(tolerance))
        return result;
    // They can only widen the tolerance, and take a pass over the inputs.
    std::vector<Allowance> sums = allowancesOfSums(expected, inputs, stop);
    if (sums.empty())
        return result;
    return compareAt(std::make_shared<const DataScale>(expected, std::move(sums)), got, expected, tolerance, stop);
}

CellCount nanCells(const Buffer &buffer, const std::stop_token &stop)
{
    CellCount nans;
    for (std::size_t lane = 0; lane < buffer.type.lanes.size(); ++lane) {
        withType(buffer.type.lanes[lane].type, [&]<typename T>(T) {
            if constexpr (isReal<T>) {
                forEachPair<T>(buffer, buffer, lane, stop, [&](Cell cell, T value, T) {
                    if (std::isnan(double(value)))
                        nans.add(cell);
                });
            }
        });
    }
    return nans;
}

CellCount changedCells(const Buffer &before, const Buffer &after, const std::stop_token &stop)
{
    CellCount changed;
    for (std::size_t lane = 0; lane < before.type.lanes.size(); ++lane) {
        withType(before.type.lanes[lane].type, [&]<typename T>(T) {
            forEachPair<BitsOf<T>>(before, after, lane, stop, [&](Cell cell, auto a, auto b) {
                if (a != b)
                    changed.add(cell);
            });
        });
    }
    return changed;
}

CellCount cellsFilledWith(const Buffer &first, std::byte inFirst, const Buffer &second, std::byte inSecond)
{
    CellCount cells;
    for (std::size_t lane = 0; lane < first.type.lanes.size(); ++lane) {
        withType(first.type.lanes[lane].type, [&]<typename T>(T) {
            using Bits = BitsOf<T>;
            const auto repeated = [](std::byte byte) {
                return static_cast<Bits>(std::to_integer<std::uint64_t>(byte) * 0x0101010101010101);
            };
            forEachPair<Bits>(first, second, lane, {}, [&](Cell cell, Bits a, Bits b) {
                if (a == repeated(inFirst) && b == repeated(inSecond))
                    cells.add(cell);
            });
        });
    }
    return cells;
}

} // namespace kernelpad
