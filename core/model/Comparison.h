#pragma once

#include "core/model/Buffer.h"

#include <stop_token>

namespace kernelpad {

class DataScale;

/// How far a float may be from its expected value. Integers are always compared exactly. If no bound is set, the
/// tolerance follows the data's scale. Once any bound is set, the others count as zero.
struct Tolerance
{
    std::optional<double> relative;
    std::optional<double> absolute;
    std::optional<double> ulps;
    /// A comparison sets this for the default tolerance, from its expected values.
    std::shared_ptr<const DataScale> scale;

    bool operator==(const Tolerance &) const = default;
};

/// Some of a buffer's cells: how many, and the first.
struct CellCount
{
    std::uint64_t count = 0;
    Cell first;

    void add(Cell cell);
};

struct Comparison
{
    CellCount mismatches;
    Cell worst;                     ///< The mismatch with the largest absolute error. A NaN is worse than any number.
    std::uint64_t expectedNans = 0; ///< Cells that match only because both sides are NaN.
    /// The tolerance is so wide that zeros would match, although some expected values are not zero.
    bool zerosWouldMatch = false;
    bool looksLikeRounding = false;  ///< There are mismatches, and all are in the last few digits of floats.
    double largestError = 0;         ///< The largest error of any cell. Infinite if a NaN or an infinity is wrong.
    double largestRelativeError = 0; ///< Cells that are expected to be zero do not count here.
    Tolerance tolerance;             ///< The tolerance that was applied.
};

// In all of these functions, both buffers must have the same type and the same count.

/// Whether one cell matches. Pass the tolerance that Comparison reports.
bool matches(const Buffer &got, const Buffer &expected, Cell cell, const Tolerance &tolerance);
/// `inputs` are the buffers that the kernel read. The default tolerance uses them to judge how exact a sum can be.
Comparison compare(const Buffer &got, const Buffer &expected, const Tolerance &tolerance,
                   const std::stop_token &stop = {}, const std::vector<Buffer> &inputs = {});
CellCount nanCells(const Buffer &buffer, const std::stop_token &stop = {});
/// The cells whose bits differ.
CellCount changedCells(const Buffer &before, const Buffer &after, const std::stop_token &stop = {});

/// The cells in which every byte has the given value, in each of the two buffers.
CellCount cellsFilledWith(const Buffer &first, std::byte inFirst, const Buffer &second, std::byte inSecond);

} // namespace kernelpad
