#pragma once

#include "core/model/Buffer.h"

#include <atomic>
#include <stop_token>

namespace kernelpad {

/// The share of its expected value by which a float may always differ, under the default tolerance.
double defaultRelativeTolerance(ScalarType type);

/// How far rounding may move one value.
struct Allowance
{
    double error = 0;
    /// Whether a result of zero may pass. A kernel that does nothing gives zero, so that is allowed separately.
    bool admitsZero = false;

    /// Widens the allowance to cover another source of error around `expected`.
    void widen(double other, bool alsoForZero, double expected);
};

/// The default tolerance for each float of a buffer of expected values. Every bound is in proportion to the data, so
/// the data's unit does not matter. Any thread may use it.
class DataScale
{
public:
    /// `sums` is empty, or has an entry for each value.
    explicit DataScale(Buffer expected, std::vector<Allowance> sums = {});

    Allowance at(Cell cell) const;

private:
    struct LaneScale
    {
        double typical = 0;
        double largest = 0;
    };

    double floorOf(std::uint64_t block, std::size_t lane) const;

    Buffer m_expected;
    std::uint64_t m_count;
    std::vector<Allowance> m_sums;
    std::vector<LaneScale> m_lanes;
    /// A cache of floorOf(), by block and lane. An entry is NaN until it is needed, and negative where the values keep
    /// to one side of zero.
    mutable std::vector<std::atomic<double>> m_floors;
};

/// If `expected` holds sums of one input, or of the products of two, returns how far each sum may move when it is added
/// up in another order. Otherwise it returns nothing. The error of a long or cancelling sum can only be told from its
/// terms.
std::vector<Allowance> allowancesOfSums(const Buffer &expected, const std::vector<Buffer> &inputs,
                                        const std::stop_token &stop = {});

} // namespace kernelpad
