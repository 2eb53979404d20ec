#pragma once

#include "core/helpers/analyzer/inference/KernelModel.h"
#include "core/helpers/analyzer/inference/Values.h"

namespace kernelpad::inference {

/// The line that a conclusion rests on.
struct Evidence
{
    enum class Kind { None, Test, Access };

    Kind kind = Kind::None;
    Place place;
    Register site = 0; ///< The instruction, if the evidence is an access.

    static Evidence of(const Condition &test) { return {Kind::Test, test.place}; }
    static Evidence of(const KernelModel &model, Register access)
    {
        return {Kind::Access, model.code[access].place, access};
    }
};

/// The ids of a dimension must cover `span`, and each of them covers `step` of it.
struct Demand
{
    Polynomial span;
    Polynomial step = 1;
    bool isOfGroups = false;
    bool isLooped = false; ///< A loop strides by the launch's size, so fewer ids do as well.
    Evidence evidence;
    std::int64_t margin = 0; ///< How many ids at the end of the span the guard may leave idle.
};

/// What the kernel needs of one dimension of the launch.
struct IdRange
{
    std::vector<Demand> demands; ///< The largest demand counts. If there is none, any length will do.
    bool isGuarded = false;      ///< Work-items beyond the demands touch no buffer by their id.
    bool isSplit = false;        ///< Work-items beyond the demands have work of their own.
    bool sharesOut = false;      ///< The kernel divides its work by the size of the launch.
    bool isOneGroup = false;     ///< The kernel cannot tell one group from another.
    bool isOneWide = false;      ///< The kernel cannot tell the work-items of a group apart.
    Polynomial groupStep = 1;    ///< How many elements a group takes, if the kernel asks for no global id.
    bool hasOnlyGroups = false;

    /// The local sizes that the kernel's indexes suggest, the likeliest first. A size that contains a scalar follows
    /// that scalar's value.
    std::vector<std::pair<Polynomial, Evidence>> localSizes;
    bool isLocalFixed = false; ///< A smaller group would leave work undone.
    /// The number of work-items that a test of the local id allows to store their results.
    std::int64_t leastLocal = 1;
};

/// The number of groups for a kernel that divides its work by the size of the launch.
constexpr std::int64_t groupsForSharing = 4;

std::array<IdRange, 3> idRangesOf(const KernelModel &model);

/// The totals that `value` divides by the number of work-items or groups.
std::vector<Polynomial> sharedOutIn(const KernelModel &model, const Polynomial &value, std::size_t dimension);
/// Stand-in values for ordering an index's digits before any size is chosen. Every scalar is larger than any constant.
Values nominalValues(const KernelModel &model);
/// The `n` of `row * n + column`, if the column is that atom alone and the row comes from the ids.
std::optional<Polynomial> rowStrideAround(const Atoms &atoms, const Polynomial &index, AtomId column);
/// Removes a margin from a size: `n - 1` and `n - radius` both give `n`.
Polynomial withoutMargin(const Polynomial &size);

} // namespace kernelpad::inference
