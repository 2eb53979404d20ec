#pragma once

#include "core/helpers/analyzer/inference/IdRanges.h"

namespace kernelpad::inference {

/// The values for a buffer, or for one field of its elements.
struct Fill
{
    enum class Kind {
        Constant, ///< `low + limit`
        Whole,    ///< Random integers, at least `low` and below `limit`.
        Real,     ///< Random reals in the same range.
        Steps,    ///< `low + limit * i`
        Offsets,  ///< Rising row offsets from 0, for rows of several lengths, including empty ones.
        Spread,   ///< Sorted from 0 to `limit` in `count` steps.
        Reversal, ///< Each number below `limit` once, in descending order.
        Cycle,    ///< The numbers below `limit`, over and over.
    };

    Kind kind = Kind::Constant;
    std::int64_t low = 0;
    Polynomial limit;
    Polynomial count;

    bool isSorted() const { return kind >= Kind::Steps && kind <= Kind::Spread; }
    /// The fill in the value notation. `spell` writes a polynomial so that it can be used as a factor.
    std::string text(const std::function<std::string(const Polynomial &)> &spell) const;
    /// The value at an index. The fill must be one of the sorted kinds.
    std::int64_t at(std::int64_t index, const Values &values) const;
    bool operator==(const Fill &) const = default;
};

/// What a kernel does with the values that it loads from a buffer. If several uses apply, the one listed last counts.
enum class DataUse {
    None, ///< The kernel only writes the values, or adds to them.
    Number,
    Key,    ///< An index is worked out from them.
    Bits,   ///< Some of their bits are an index.
    Length, ///< A value is the length of a loop.
    End,    ///< A value is the end of a loop that starts from another buffer's value.
    Index,
    Target,  ///< Each work-item stores to the place that its own value names.
    Start,   ///< A value is the start of a run of elements.
    Offsets, ///< A run goes from one value to the next.
};

struct DataRole
{
    DataUse use = DataUse::None;
    Evidence evidence;
    /// The accesses that the loaded value indexes directly, each with the atom that stands for the value there.
    std::vector<std::pair<const MemoryAccess *, AtomId>> targets;
};

/// The role of each input.
std::vector<DataRole> dataRolesOf(const KernelModel &model);

/// The fill for values that index nothing: small whole numbers, whose sums are exact and easy to check by eye.
Fill plainFill(ScalarType type, DataUse use, bool isPositive);
/// The fills to try when the first choices leave part of the kernel idle, or lead to a fault.
std::vector<Fill> otherFills(ScalarType type);

} // namespace kernelpad::inference
