#pragma once

#include "core/features/advise/Advice.h"
#include "core/features/advise/TimeModel.h"

namespace kernelpad {

/// What the rules look at.
struct Evidence
{
    const KernelWork &work;
    const TracedLaunch &launch;
    const TimeModel &model;
    double vectorWidth = 1; ///< The floats in one of a CPU's vectors.

    bool isGpu() const { return model.gpu() != nullptr; }
    std::uint32_t lineOf(const KernelWork::Access &access) const { return work.lines[access.line].number; }
    const std::string &nameOf(const KernelWork::Access &access) const { return launch.objects[access.object].name; }
    /// "sub-group of 32", for a GPU.
    std::string subGroup() const { return i18n("sub-group of {}", launch.model.lanes); }

    /// Has each work-item do the work of up to `factor`, as far as enough groups remain.
    void coarsen(KernelWork &changed, double factor) const
    {
        changed.groups /= std::clamp(changed.groups / (2 * model.groupsToFill(changed)), 1.0, factor);
    }
};

/// A rule's finding, with the work as it would be after the fix.
struct Proposal
{
    Rule rule = Rule::Uncoalesced;
    std::uint32_t line = 0;
    std::string message;
    std::string fix;
    std::string example;
    KernelWork changed;
};

/// Returns the element for which `weightOf` is largest, or null if that is not above 0.
template<typename Element, typename Weight>
const Element *heaviestOf(const std::vector<Element> &elements, Weight weightOf)
{
    const auto found = std::ranges::max_element(elements, {}, weightOf);
    return found != elements.end() && weightOf(*found) > 0 ? &*found : nullptr;
}

// Each returns nothing if the kernel does not have that fault.

std::optional<Proposal> findScatteredAccesses(const Evidence &evidence);
std::optional<Proposal> findCacheMisses(const Evidence &evidence);
std::optional<Proposal> findBankConflicts(const Evidence &evidence);
std::optional<Proposal> findContendedAtomics(const Evidence &evidence);
std::optional<Proposal> findRepeatedLoads(const Evidence &evidence);
std::optional<Proposal> findRepeatedStores(const Evidence &evidence);
std::optional<Proposal> findNarrowAccesses(const Evidence &evidence);

std::optional<Proposal> findInactiveLanes(const Evidence &evidence);
std::optional<Proposal> findManyBarriers(const Evidence &evidence);
std::optional<Proposal> findSlowArithmetic(const Evidence &evidence);
std::optional<Proposal> findScalarCode(const Evidence &evidence);

std::optional<Proposal> findSmallLaunch(const Evidence &evidence);
std::optional<Proposal> findLowOccupancy(const Evidence &evidence);
std::optional<Proposal> findSpills(const Evidence &evidence);

} // namespace kernelpad
