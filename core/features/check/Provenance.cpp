#include "core/features/check/Provenance.h"

#include <cmath>
#include <map>

namespace kernelpad {

namespace {

constexpr std::uint64_t longestWrite = 4;

} // namespace

Provenance::Provenance(std::vector<Written> writes, const TracedLaunch &launch, bool isWhole)
    : m_writes(std::move(writes))
{
    std::ranges::stable_sort(m_writes, {},
                             [](const Written &write) { return std::uint64_t{write.object} << 48 | write.offset; });
    for (std::uint32_t object = 0; object < launch.objects.size(); ++object) {
        if (!writesTo(object).empty())
            mark(launch, object, isWhole);
    }
}

std::span<const Written> Provenance::writesTo(std::uint32_t object) const
{
    return std::ranges::equal_range(m_writes, object, {},
                                    [](const Written &write) { return std::uint32_t{write.object}; });
}

void Provenance::mark(const TracedLaunch &launch, std::uint32_t object, bool isWhole)
{
    std::vector<CellMarks::Run> nobody;
    std::vector<CellMarks::Run> several;
    std::vector<std::pair<std::uint64_t, std::uint64_t>>
        open; // Values that a later write may touch, and a writer of each.
    std::uint64_t next = 0;
    for (const Written &write : writesTo(object)) {
        const CellMarks::Run values = launch.valuesOf(object, write.offset, write.size);
        std::erase_if(open, [&](const auto &entry) { return entry.first < values.first; });
        if (values.first > next)
            nobody.push_back({next, values.first});
        next = std::max(next, values.end);
        for (std::uint64_t value = values.first; value < values.end; ++value) {
            const auto known = std::ranges::find(open, value, &std::pair<std::uint64_t, std::uint64_t>::first);
            if (known == open.end())
                open.emplace_back(value, write.item);
            else if (known->second != write.item && (several.empty() || several.back().first != value))
                several.push_back({value, value + 1});
        }
    }
    nobody.push_back({next, productOf(launch.objects[object].shape) * launch.objects[object].type.lanes.size()});
    m_marks[object].set(CellMarks::Several, std::move(several));
    if (isWhole)
        m_marks[object].set(CellMarks::Nobody, std::move(nobody));
}

std::vector<Written> Provenance::writersOf(const TracedLaunch &launch, std::uint32_t object, std::uint64_t value) const
{
    const auto [start, size] = launch.bytesOf(object, value);
    const std::span<const Written> writes = writesTo(object);
    std::vector<Written> writers;
    std::map<std::uint64_t, std::size_t> positions;
    for (auto write = std::ranges::lower_bound(writes, start - std::min(start, longestWrite - 1), {}, &Written::offset);
         write != writes.end() && write->offset < start + size; ++write) {
        if (write->offset + write->size > start && positions.try_emplace(write->item, writers.size()).second)
            writers.push_back(*write);
    }
    return writers;
}

std::optional<std::uint64_t> Provenance::likelyGroup(const TracedLaunch &launch, std::uint32_t object,
                                                     std::uint64_t value) const
{
    const IndexSpace &space = launch.space;
    const auto startOf = [&](const Triple &id) -> std::optional<double> {
        const auto isOfGroup = [&](const Written &write) {
            return write.item / space.groupSize() == linearOf(id, space.groups);
        };
        const auto found = std::ranges::find_if(writesTo(object), isOfGroup);
        return found == writesTo(object).end() ? std::nullopt : std::optional(double(found->offset));
    };
    const auto origin = startOf({});
    if (!origin)
        return {};

    std::vector<std::pair<double, std::size_t>> strides; // In bytes, with the dimension.
    double rest = double(launch.bytesOf(object, value).first) - *origin;
    // A sample has the neighbours of the last group, and then those of the first.
    const auto strideAlong = [&](std::size_t d) {
        Triple next{};
        next.at(d) = 1;
        if (const auto start = startOf(next))
            return *start - *origin;
        const Triple last{space.groups[0] - 1, space.groups[1] - 1, space.groups[2] - 1};
        Triple before = last;
        --before.at(d);
        const auto from = startOf(before);
        const auto to = startOf(last);
        return from && to ? *to - *from : 0;
    };
    for (std::size_t d = 0; d < space.dimensions; ++d) {
        if (const double stride = space.groups.at(d) > 1 ? strideAlong(d) : 0; stride != 0) {
            strides.emplace_back(stride, d);
            rest -= std::min(0.0, stride) * double(space.groups.at(d) - 1); // From the lowest group, not the first.
        }
    }
    if (rest < 0)
        return {};

    std::ranges::sort(strides, std::greater(), [](const auto &stride) { return std::abs(stride.first); });
    Triple id{};
    for (const auto &[stride, d] : strides) {
        // A kernel that loops over its buffer comes round to the first group again.
        const std::uint64_t count = static_cast<std::uint64_t>(rest / std::abs(stride)) % space.groups.at(d);
        id.at(d) = stride > 0 ? count : space.groups.at(d) - 1 - count;
        rest = std::fmod(rest, std::abs(stride));
    }
    return linearOf(id, space.groups);
}

} // namespace kernelpad
