#include "core/helpers/analyzer/inference/MeasuredExtents.h"

#include <algorithm>
#include <bit>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

constexpr std::uint64_t stepsOfWholeTrial = 6'000'000;

std::vector<Polynomial> plainSizes(const Task &task, const LaunchDraft &draft, bool isLocal)
{
    const auto product = [&](Kind kind) {
        return task.model.atom(kind, 0) * task.model.atom(kind, 1) * task.model.atom(kind, 2);
    };
    std::vector<Polynomial> sizes;
    if (isLocal)
        sizes.push_back(product(Kind::LocalSize));
    for (const auto &[atom, role] : task.scalars.byAtom) {
        if (role.role == Role::Size)
            sizes.push_back(Polynomial::of(atom));
    }
    for (const Extent &extent : isLocal ? std::vector<Extent>() : draft.extents) {
        if (extent.isComplete && extent.count().terms().size() == 1 && !extent.count().isConstant())
            sizes.push_back(extent.count());
    }
    if (!isLocal)
        sizes.push_back(product(Kind::GlobalSize));
    return sizes;
}

Polynomial sizeFor(std::int64_t count, const std::vector<Polynomial> &sizes, const Values &values, std::int64_t margin)
{
    // Just enough is best, then a margin such as a halo, and then the least that is more.
    std::pair<std::int64_t, Polynomial> best{2 * count, count};
    for (const std::int64_t factor : {1, 2, 3, 4, 8, 16}) {
        for (const Polynomial &size : sizes) {
            const std::int64_t spare = saturatedProduct(factor, values.of(size)) - count;
            const std::int64_t loss = spare >= 0                                         ? 2 * spare
                                      : -spare <= margin && values.of(size) > 4 * -spare ? 1
                                                                                         : INT64_MAX;
            if (loss < best.first)
                best = {loss, size * factor + std::max<std::int64_t>(0, -spare)};
        }
    }
    return best.second;
}

} // namespace

void measureExtents(const Task &task, Attempt &attempt)
{
    LaunchDraft &draft = attempt.draft;
    const auto touched = [&](std::size_t object) {
        return (attempt.trial.ends[object][0] + task.model.elementBytes[object] - 1) / task.model.elementBytes[object];
    };
    const auto isLocal = [&](std::size_t object) {
        return task.model.code.objects[object].space == AddressSpace::Local;
    };
    const auto isLoose = [&](std::size_t object) {
        const Extent &extent = draft.extents[object];
        return touched(object) > 0
               && extent.needed
                      > (isLocal(object) ? touched(object) + 2 : std::max<std::int64_t>(1 << 16, 4 * touched(object)));
    };
    const auto isInDoubt = [&](std::size_t object) {
        return !draft.extents[object].isComplete
               || (task.model.code.objects[object].isPointer
                   && (touched(object) > draft.extents[object].reached || isLoose(object)));
    };
    std::vector<std::size_t> open;
    for (std::size_t object = 0; object < task.arguments.size(); ++object) {
        if (!task.arguments[object].isGiven
            && (task.model.code.objects[object].isPointer || task.model.code.objects[object].imageDimensions > 0))
            open.push_back(object);
    }
    if (!attempt.trial.isWhole && !attempt.trial.isCut && std::ranges::any_of(open, isInDoubt))
        attempt.trial = runTrial(task, attempt.choices, draft, stepsOfWholeTrial);

    for (const std::size_t object : open) {
        Extent &extent = draft.extents[object];
        const std::size_t dimensions = task.model.code.objects[object].imageDimensions;
        for (std::size_t dimension = 0; dimension < dimensions && !extent.isComplete; ++dimension) {
            Polynomial &size = extent.shape[dimensions - 1 - dimension];
            if (const std::int64_t end = attempt.trial.ends[object].at(dimension); end > draft.values.of(size))
                std::tie(size, extent.isMeasured) = std::pair(sizeFor(end, {size}, draft.values, 2), true);
        }
        const bool isShort = touched(object) > std::max(extent.reached, draft.values.of(extent.count()));
        if (dimensions > 0 || (!isShort && !(isLoose(object) && attempt.trial.isWhole) && !extent.shape.empty()))
            continue;
        const std::vector<Polynomial> sizes = plainSizes(task, draft, isLocal(object));
        // The groups that a trial leaves out may reach further.
        const std::int64_t count = attempt.trial.isWhole || isLocal(object)
                                       ? touched(object)
                                       : static_cast<std::int64_t>(std::bit_ceil(std::uint64_t(touched(object))));
        extent.isMeasured = touched(object) > 0;
        extent.shape = {extent.isMeasured ? sizeFor(count, sizes, draft.values, isLocal(object) ? 32 : 2)
                        : isLocal(object) ? sizes.front()
                                          : sizes.back()};
        extent.needed = extent.reached = touched(object);
    }
}

} // namespace kernelpad::inference
