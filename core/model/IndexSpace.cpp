#include "core/model/IndexSpace.h"

#include "core/base/Outcome.h"
#include "core/model/Buffer.h"

#include <charconv>

namespace kernelpad {

std::uint64_t linearOf(const Triple &id, const Triple &sizes)
{
    return id[0] + sizes[0] * (id[1] + sizes[1] * id[2]);
}

Triple tripleOf(std::uint64_t linear, const Triple &sizes)
{
    return {linear % sizes[0], linear / sizes[0] % sizes[1], linear / sizes[0] / sizes[1]};
}

IndexSpace IndexSpace::of(const Range &range)
{
    IndexSpace space{range.global.size()};
    if (space.dimensions < 1 || space.dimensions > 3 || range.local.size() != space.dimensions)
        fail(Status::Refused, "the launch needs a global and a local size of 1 to 3 dimensions");
    for (std::size_t d = 0; d < space.dimensions; ++d) {
        if (range.global[d] == 0 || range.local[d] == 0)
            fail(Status::Refused, "global {} with local {} has no work-items", formatShape(range.global),
                 formatShape(range.local));
        space.global[d] = range.global[d];
        space.local[d] = range.local[d];
        space.offset[d] = d < range.offset.size() ? range.offset[d] : 0;
        space.groups[d] = (range.global[d] - 1) / range.local[d] + 1;
    }
    return space;
}

IndexSpace::Ids IndexSpace::idsOf(std::uint64_t item) const
{
    Ids ids{.localLinear = item % groupSize(), .groupLinear = item / groupSize()};
    ids.local = tripleOf(ids.localLinear, local);
    ids.group = tripleOf(ids.groupLinear, groups);
    Triple position{};
    for (std::size_t d = 0; d < 3; ++d) {
        position[d] = ids.group[d] * local[d] + ids.local[d];
        ids.global[d] = position[d] + offset[d];
    }
    ids.globalLinear = linearOf(position, global);
    return ids;
}

Triple IndexSpace::positionOf(std::uint64_t item) const
{
    return tripleOf(idsOf(item).globalLinear, global);
}

std::uint64_t IndexSpace::itemAt(const Triple &position) const
{
    const Triple group{position[0] / local[0], position[1] / local[1], position[2] / local[2]};
    const Triple inGroup{position[0] % local[0], position[1] % local[1], position[2] % local[2]};
    return linearOf(group, groups) * groupSize() + linearOf(inGroup, local);
}

std::uint64_t IndexSpace::itemNamed(std::string_view globalId) const
{
    std::string_view list = trimmed(globalId);
    if (list.starts_with('(') && list.ends_with(')'))
        list = list.substr(1, list.size() - 2);
    const std::vector<std::string_view> parts = split(list, ',');
    Triple position{};
    bool exists = parts.size() == dimensions;
    for (std::size_t d = 0; exists && d < dimensions; ++d) {
        const std::string_view part = trimmed(parts[d]);
        const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), position[d]);
        position[d] -= offset[d];
        exists = error == std::errc() && end == part.data() + part.size() && position[d] < global[d];
    }
    if (!exists) {
        fail(Status::BadInput, "'{}' is not a work-item: the global ids go from {} to {}", shortened(globalId),
             text(offset), text(idsOf(itemAt({global[0] - 1, global[1] - 1, global[2] - 1})).global));
    }
    return itemAt(position);
}

std::string IndexSpace::text(const Triple &id) const
{
    const std::string list = join(textsOf({id.begin(), id.begin() + static_cast<std::ptrdiff_t>(dimensions)}), ", ");
    return dimensions == 1 ? list : "(" + list + ")";
}

std::string IndexSpace::nameOf(std::uint64_t item) const
{
    return i18n("work-item ") + text(idsOf(item).global);
}

std::string IndexSpace::nameOfGroup(std::uint64_t group) const
{
    return i18n("group ") + text(tripleOf(group, groups));
}

std::vector<std::uint64_t> localSizeToSimulate(const std::vector<std::uint64_t> &global)
{
    constexpr std::uint64_t wanted = 64;
    constexpr std::uint64_t rowLength = 32;
    std::vector<std::uint64_t> local;
    std::uint64_t room = wanted;
    for (const std::uint64_t size : global) {
        std::uint64_t length = local.empty() && global.size() > 1 ? rowLength : room;
        length = size % length != 0 && size % rowLength == 0 && length > rowLength ? rowLength : length;
        while (size % length != 0)
            --length;
        local.push_back(length);
        room /= length;
    }
    return local;
}

} // namespace kernelpad
