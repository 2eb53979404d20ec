#include "core/data/Comparison.h"

#include "core/base/Outcome.h"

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

Tolerance toleranceForSize(std::size_t size)
{
    return size == 2 ? Tolerance{2e-3, 1e-4} : size == 4 ? Tolerance{1e-5, 1e-6} : Tolerance{1e-12, 1e-14};
}

template<typename T>
class Matcher
{
public:
    explicit Matcher(const Tolerance &tolerance)
        : m_relative(tolerance.relative.value_or(0))
        , m_absolute(tolerance.absolute.value_or(0))
        , m_ulps(tolerance.ulps.value_or(0))
    {
        if (tolerance == Tolerance()) {
            const Tolerance usual = toleranceForSize(sizeof(T));
            m_relative = *usual.relative;
            m_absolute = *usual.absolute;
        }
    }

    bool operator()(T got, T expected) const
    {
        if constexpr (isReal<T>) {
            const auto a = double(got);
            const auto b = double(expected);
            if (!std::isfinite(a) || !std::isfinite(b))
                return a == b || (std::isnan(a) && std::isnan(b));
            return std::abs(a - b) <= m_absolute + m_relative * std::abs(b) || ulpDistance(got, expected) <= m_ulps;
        } else {
            return got == expected;
        }
    }

private:
    double m_relative;
    double m_absolute;
    double m_ulps;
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

} // namespace

Tolerance defaultTolerance(ScalarType type)
{
    return toleranceForSize(sizeOf(type));
}

void CellCount::add(Cell cell)
{
    if (count++ == 0 || cell < first)
        first = cell;
}

bool matches(const Buffer &got, const Buffer &expected, Cell cell, const Tolerance &tolerance)
{
    return withType(got.type.lanes[cell.lane].type, [&]<typename T>(T) {
        const std::size_t offset = got.offsetOf(cell);
        return Matcher<T>(tolerance)(loadAs<T>(got.bytes->data() + offset), loadAs<T>(expected.bytes->data() + offset));
    });
}

Comparison compare(const Buffer &got, const Buffer &expected, const Tolerance &tolerance, const std::stop_token &stop)
{
    Comparison result;
    double largest = -1;
    bool expectsNonZero = false;
    bool tellsZero = false;
    for (std::size_t lane = 0; lane < got.type.lanes.size(); ++lane) {
        withType(got.type.lanes[lane].type, [&]<typename T>(T) {
            const Matcher<T> match(tolerance);
            forEachPair<T>(got, expected, lane, stop, [&](Cell cell, T a, T b) {
                expectsNonZero = expectsNonZero || b != T{};
                tellsZero = tellsZero || !match(T{}, b);
                if (match(a, b)) {
                    result.expectedNans += std::isnan(double(a)) ? 1 : 0;
                    return;
                }
                result.mismatches.add(cell);
                if (const double error = errorBetween(a, b); error > largest) {
                    largest = error;
                    result.worst = cell;
                }
            });
        });
    }
    result.zerosWouldMatch = expectsNonZero && !tellsZero;
    return result;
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
