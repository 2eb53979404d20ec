#pragma once

#include "core/helpers/analyzer/inference/Task.h"

namespace kernelpad::inference {

using Triple = std::array<std::int64_t, 3>;

/// The decisions that a draft takes as given, in addition to its own rules.
struct Choices
{
    static constexpr int mostHalvings = 9;

    std::map<AtomId, Polynomial> solved; ///< The values that were solved from the given sizes.
    std::map<AtomId, Polynomial> tried;  ///< The values that trial runs chose. They also choose the next three members.
    std::map<std::size_t, double> reals; ///< The values of real settings, by input.
    std::map<std::size_t, Fill> fills;
    std::optional<Triple> local;
    bool isLocalSolved = false;
    bool isOneGroup = false;
    /// For each size, the most sizes that are multiplied together with it, itself included, in the length of a buffer
    /// or of the launch.
    std::map<AtomId, std::size_t> degrees;
    int halvings = 0; ///< How often the free sizes have been halved.
    bool takesGivenGlobal = false;

    double realOf(std::size_t input) const { return reals.contains(input) ? reals.at(input) : 1; }
};

/// How much of a buffer, an image or a local pointer the kernel uses.
struct Extent
{
    std::vector<Polynomial> shape; ///< The shape, in whole rows. Empty if no access has a bound.
    /// The shape that each access needs, except where its index depends on loaded data.
    std::set<std::vector<Polynomial>> shapes;
    std::int64_t needed = 0;  ///< The number of elements up to the last one that the kernel means to use.
    std::int64_t reached = 0; ///< Like `needed`, but also counting any index that looks like a mistake.
    bool isComplete = true;   ///< Every access has a bound.
    bool followsData = false;
    bool isMeasured = false; ///< The shape is from a trial run.
    Evidence evidence;

    Polynomial count() const;
};

/// One whole launch: every scalar, size and fill.
struct LaunchDraft
{
    Values values;
    bool hasLocal = false;             ///< If false, the driver chooses the local size.
    std::array<Polynomial, 3> lengths; ///< The problem's size in work-items, before any rounding.
    /// Whether the kernel works with only this local size, so that a shape need not name it.
    std::array<bool, 3> isLocalFixed{};
    std::array<const Demand *, 3> demands{};
    std::vector<Fill> fills;     ///< The fill of each input.
    std::vector<Extent> extents; ///< The extent of each argument.

    /// Rewrites `value` in terms of the problem's sizes, by expanding the launch's sizes into their definitions.
    Polynomial plain(const Atoms &atoms, const Polynomial &value) const;
    Triple sizes(const KernelModel &model, Atom::Kind kind) const;
};

LaunchDraft draftOf(const Task &task, const Choices &choices);

} // namespace kernelpad::inference
