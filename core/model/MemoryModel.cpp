#include "core/model/MemoryModel.h"

#include "core/base/Outcome.h"

#include <algorithm>
#include <bit>

namespace kernelpad {

namespace {

/// Objects lie far apart, each at the start of a sector and of bank 0.
std::uint64_t addressOf(const LaneAccess &access)
{
    return (std::uint64_t{access.object} << 48) + access.offset;
}

std::uint64_t unitsFor(std::uint64_t amount, std::uint64_t unit)
{
    return (amount + unit - 1) / unit;
}

} // namespace

void MemoryModel::validate() const
{
    const auto check = [](std::string_view what, std::uint32_t value, std::uint32_t low, std::uint32_t high) {
        if (!std::has_single_bit(value) || value < low || value > high)
            fail(Status::BadInput, "{} must be a power of two from {} to {}, not {}", what, low, high, value);
    };
    check(i18n("the number of lanes"), lanes, 1, 128);
    check(i18n("the size of a sector"), sectorBytes, 4, 256);
    check(i18n("the number of banks"), banks, 1, 128);
}

std::string MemoryModel::text() const
{
    return i18n("{}, {}-byte sectors, {}", formatCount(lanes, "lane"), sectorBytes, formatCount(banks, "bank"));
}

MemoryModel::Cost MemoryModel::sectorsOf(std::span<const LaneAccess> request, std::uint32_t size) const
{
    std::vector<std::uint64_t> starts(request.size());
    std::ranges::transform(request, starts.begin(), addressOf);
    std::ranges::sort(starts);

    Cost cost;
    std::uint64_t bytes = 0;
    std::uint64_t nextByte = 0;
    std::uint64_t nextSector = 0;
    for (const std::uint64_t start : starts) {
        bytes += start + size - std::max(start, nextByte);
        nextByte = start + size;
        cost.used += unitsFor(nextByte, sectorBytes) - std::max(start / sectorBytes, nextSector);
        nextSector = unitsFor(nextByte, sectorBytes);
    }
    cost.least = unitsFor(bytes, sectorBytes);
    return cost;
}

MemoryModel::Cost MemoryModel::passesOf(std::span<const LaneAccess> request, std::uint32_t size, bool isAtomic) const
{
    const std::uint32_t together = std::max(1U, banks * bankBytes / std::max(size, bankBytes));
    Cost cost;
    std::vector<std::uint64_t> words;
    std::vector<std::uint64_t> queues;
    for (auto access = request.begin(); access != request.end();) {
        words.clear();
        for (const std::uint32_t part = access->lane / together;
             access != request.end() && access->lane / together == part; ++access) {
            for (std::uint64_t word = addressOf(*access) / bankBytes; word * bankBytes < addressOf(*access) + size;
                 ++word)
                words.push_back(word);
        }
        std::ranges::sort(words);
        if (!isAtomic)
            words.erase(std::unique(words.begin(), words.end()), words.end());
        queues.assign(banks, 0);
        for (const std::uint64_t word : words)
            ++queues[word % banks];
        cost.used += std::ranges::max(queues);
        cost.least += unitsFor(words.size(), banks);
    }
    return cost;
}

} // namespace kernelpad
