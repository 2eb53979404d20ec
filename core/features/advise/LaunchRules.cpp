#include "core/features/advise/Rules.h"

#include <cmath>

namespace kernelpad {
namespace {

constexpr double usualGroupSize = 256;

/// The same work-items in groups of another size.
void regroup(KernelWork &work, double size)
{
    const double factor = size / work.groupSize;
    for (KernelWork::Line &line : work.lines)
        line.longestShare = std::min(1.0, line.longestShare / factor);
    work.groups = std::max(1.0, work.groups / factor);
    work.localBytes *= factor;
    work.groupSize = size;
}

} // namespace

std::optional<Proposal> findSmallLaunch(const Evidence &evidence)
{
    const KernelWork &work = evidence.work;
    KernelWork changed = work;
    const double units = evidence.isGpu() ? evidence.model.gpu()->units : evidence.model.groupsToFill(work);
    const double shortfall = evidence.model.groupsToFill(work) / work.groups;
    // Work can be shared out further only if a work-item has several elements, or if a group can be split.
    const double elements = std::max(work.globalAccessesOfItem(Use::Read) / 2, work.globalAccessesOfItem(Use::Write));
    const double parts = std::max(1.0, elements) * std::max(1.0, work.groupSize / (evidence.isGpu() ? 128 : 1));
    if (shortfall < 1.5 || parts < 2)
        return {};
    changed.groups *= std::min(std::ceil(shortfall), parts);
    const bool hasLoops = elements >= 2;
    if (evidence.isGpu() && elements >= work.groupSize) // A group that shares a row reads it side by side.
        changed.coalesce();
    return Proposal{Rule::SmallLaunch,
                    work.firstLine(),
                    i18n("the launch has {} of {}, and it takes {} to keep this {}'s {:.0f} compute units busy",
                         formatCount(std::llround(work.groups), "group"),
                         formatCount(std::llround(work.groupSize), "work-item"),
                         formatCount(std::llround(evidence.model.groupsToFill(work)), "group"),
                         evidence.isGpu() ? "GPU" : "CPU", units),
                    hasLoops && evidence.isGpu()
                        ? i18n("launch more work-items, each with a part of what one does now. A whole group can share "
                               "a row or a sum. If your real problem is larger, ask again at its size")
                        : i18n("split the work into more and smaller groups"),
                    "softmax_2_groups",
                    std::move(changed)};
}

std::optional<Proposal> findLowOccupancy(const Evidence &evidence)
{
    const KernelWork &work = evidence.work;
    KernelWork changed = work;
    const std::string size = formatCount(std::llround(work.groupSize), "work-item");
    if (!evidence.isGpu()) {
        if (work.groupSize >= 2 * evidence.vectorWidth || work.total(Operation::Barrier) > 0
            || work.items() < usualGroupSize * evidence.model.groupsToFill(work))
            return {};
        regroup(changed, usualGroupSize);
        // The driver makes vectors of neighbouring work-items if they have no loop.
        for (KernelWork::Line &line : changed.lines)
            line.vectorWidth = work.globalAccessesOfItem(Use::Read) < 8 ? evidence.vectorWidth : line.vectorWidth;
        return Proposal{Rule::Occupancy,
                        work.firstLine(),
                        i18n("a group has only {}, so a core spends its time starting groups", size),
                        i18n("use groups of 64 work-items or more"),
                        "triad_2_coalesced",
                        std::move(changed)};
    }

    const GpuModel &gpu = *evidence.model.gpu();
    const Occupancy occupancy =
        gpu.occupancyOf(std::llround(work.groupSize), std::llround(work.registers), std::llround(work.localBytes));
    const std::string held =
        i18n("a compute unit holds only {} of the {} sub-groups that it has room for, which is too few to "
             "hide their waits",
             occupancy.subGroups, occupancy.mostSubGroups);
    Proposal proposal{.rule = Rule::Occupancy, .line = work.firstLine(), .example = "transpose_4_batched"};
    if (occupancy.limit == OccupancyLimit::LocalMemory) {
        changed.localBytes /= 4;
        proposal.message = i18n("each group takes {} of local memory, so {}", formatBytes(work.localBytes), held);
        proposal.fix = i18n("use smaller tiles, or let more work-items share each one");
    } else if (occupancy.limit == OccupancyLimit::Registers) {
        changed.registers /= 2;
        proposal.message = i18n("each work-item takes {:.0f} registers, so {}", work.registers, held);
        proposal.fix = i18n("keep fewer values in variables at once, for example by unrolling less");
    } else if (work.groupSize >= 0.8 * double(gpu.lanes) && work.groupSize < usualGroupSize / 2
               && work.groups > gpu.units) {
        regroup(changed, usualGroupSize);
        proposal.message = occupancy.limit == OccupancyLimit::None
                               ? i18n("a group has only {}, so the GPU spends its time starting groups", size)
                               : i18n("a group has only {}, so {}", size, held);
        proposal.fix = i18n("use groups of 128 or 256 work-items");
    } else {
        return {};
    }
    proposal.changed = std::move(changed);
    return proposal;
}

std::optional<Proposal> findSpills(const Evidence &evidence)
{
    const KernelWork &work = evidence.work;
    const auto *array =
        heaviestOf(work.lines, [](const KernelWork::Line &line) { return line[Operation::PrivateArray]; });
    const auto *busiest = heaviestOf(work.lines, [](const KernelWork::Line &line) { return line.steps; });
    if (!evidence.isGpu() || work.stackBytes == 0 || !busiest || (work.spilledBytes == 0 && !array))
        return {};
    KernelWork changed = work;
    changed.stackBytes = changed.spilledBytes = 0;
    if (work.spilledBytes > 0)
        return Proposal{Rule::Spills,
                        busiest->number,
                        i18n("a work-item's {:.0f} registers are not enough, so the compiler moves {} of its variables "
                             "to memory and back",
                             work.registers, formatBytes(work.spilledBytes)),
                        i18n("keep fewer values in variables at once, or use smaller groups, whose work-items may have "
                             "more registers"),
                        "sgemm_3_registers",
                        std::move(changed)};
    return Proposal{
        Rule::Spills,
        array->number,
        i18n("an array of each work-item's own, of {}, lies in memory and not in registers, because its index is "
             "not known when the kernel is compiled",
             formatBytes(work.stackBytes)),
        i18n("index the array only with constants, or with the counter of a loop that is fully unrolled"),
        "softmax_3_registers",
        std::move(changed)};
}

} // namespace kernelpad
