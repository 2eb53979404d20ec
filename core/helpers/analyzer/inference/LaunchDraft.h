#pragma once

#include "core/helpers/analyzer/inference/Task.h"

namespace kernelpad::inference {

using Triple = std::array<std::int64_t, 3>;

/// What has been settled beyond the rules.
struct Choices
{
    static constexpr int mostHalvings = 9;

    std::map<AtomId, Polynomial> solved; ///< From the given sizes.
    std::map<AtomId, Polynomial> tried;  ///< By trial runs, as are the next three.
    std::map<std::size_t, double> reals; ///< By input.
    std::map<std::size_t, Fill> fills;
    std::optional<Triple> local;
    bool isLocalSolved = false;
    bool isOneGroup = false;
    std::map<AtomId, std::size_t> degrees; ///< How many sizes are multiplied where each size counts most.
    int halvings = 0;                      ///< Of the sizes that are free.
    bool takesGivenGlobal = false;

    double realOf(std::size_t input) const { return reals.contains(input) ? reals.at(input) : 1; }
};

/// How much of a buffer, an image or a local pointer the kernel uses.
struct Extent
{
    std::vector<Polynomial> shape;            ///< With whole rows. Empty if no access has a bound.
    std::set<std::vector<Polynomial>> shapes; ///< Of each access that follows no data.
    std::int64_t needed = 0;                  ///< In elements, up to the last that is meant to be used.
    std::int64_t reached = 0;                 ///< The same, with any index that looks like a slip.
    bool isComplete = true;                   ///< Every access has a bound.
    bool followsData = false;
    bool isMeasured = false; ///< The shape is from a trial run.
    Evidence evidence;

    Polynomial count() const;
};

/// One whole launch: every scalar, size and fill.
struct LaunchDraft
{
    Values values;
    bool hasLocal = false;              ///< Otherwise the driver chooses.
    std::array<Polynomial, 3> lengths;  ///< Of the problem, in work-items, before any rounding.
    std::array<bool, 3> isLocalFixed{}; ///< The kernel works with no other size, so a shape need not name it.
    std::array<const Demand *, 3> demands{};
    std::vector<Fill> fills;     ///< By input.
    std::vector<Extent> extents; ///< By argument.

    /// With the sizes by name, and the launch worked out.
    Polynomial plain(const Atoms &atoms, const Polynomial &value) const;
    Triple sizes(const KernelModel &model, Atom::Kind kind) const;
};

LaunchDraft draftOf(const Task &task, const Choices &choices);

} // namespace kernelpad::inference
