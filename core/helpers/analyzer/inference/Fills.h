#pragma once

#include "core/helpers/analyzer/inference/IdRanges.h"

namespace kernelpad::inference {

/// The values for a buffer, or for one field of its elements.
struct Fill
{
    enum class Kind {
        Constant, ///< `low + limit`
        Whole,    ///< From `low`, and below `limit`.
        Real,     ///< Likewise.
        Steps,    ///< `low + limit * i`
        Offsets,  ///< Sorted from 0, with rows of several lengths, also empty ones.
        Spread,   ///< Sorted from 0 to `limit` in `count` steps.
        Reversal, ///< Each number below `limit` once.
        Cycle,    ///< The numbers below `limit`, over and over.
    };

    Kind kind = Kind::Constant;
    std::int64_t low = 0;
    Polynomial limit;
    Polynomial count;

    bool isSorted() const { return kind >= Kind::Steps && kind <= Kind::Spread; }
    /// In the value notation. `spell` gives a polynomial as a factor.
    std::string text(const std::function<std::string(const Polynomial &)> &spell) const;
    /// The value at an index, if it is sorted.
    std::int64_t at(std::int64_t index, const Values &values) const;
    bool operator==(const Fill &) const = default;
};

/// What a kernel does with the values that it loads from a buffer. Where it does several things, the last counts.
enum class DataUse {
    None, ///< It only writes them, or adds to them.
    Number,
    Key,    ///< An index is worked out from them.
    Bits,   ///< Some of their bits are an index.
    Length, ///< Of a loop.
    End,    ///< Of a loop that starts from another buffer's value.
    Index,
    Target,  ///< Each work-item stores to the place that its own value names.
    Start,   ///< Of a run of elements.
    Offsets, ///< A run goes from one value to the next.
};

struct DataRole
{
    DataUse use = DataUse::None;
    Evidence evidence;
    /// The accesses that it indexes directly, each with the atom that stands for it there.
    std::vector<std::pair<const MemoryAccess *, AtomId>> targets;
};

/// By input.
std::vector<DataRole> dataRolesOf(const KernelModel &model);

/// For values that index nothing. They are small whole numbers, whose sums are exact and easy to check by eye.
Fill plainFill(ScalarType type, DataUse use, bool isPositive);
/// The fills to try when the first choices leave part of the kernel idle, or lead to a fault.
std::vector<Fill> otherFills(ScalarType type);

} // namespace kernelpad::inference
