#include "core/data/Buffer.h"

#include "core/base/Text.h"

namespace kernelpad {

std::uint64_t productOf(const std::vector<std::uint64_t> &sizes)
{
    std::uint64_t product = 1;
    for (const std::uint64_t size : sizes) {
        if (__builtin_mul_overflow(product, size, &product))
            return std::numeric_limits<std::uint64_t>::max();
    }
    return product;
}

std::string formatShape(const std::vector<std::uint64_t> &sizes)
{
    std::vector<std::string> parts;
    parts.reserve(sizes.size());
    for (const std::uint64_t size : sizes)
        parts.push_back(formatCount(size));
    return join(parts, " × ");
}

bool Buffer::sameAt(Cell cell, const Buffer &other) const
{
    const std::size_t offset = offsetOf(cell);
    return std::memcmp(bytes->data() + offset, other.bytes->data() + offset, sizeOf(type.lanes[cell.lane].type)) == 0;
}

std::string Buffer::subscript(Cell cell) const
{
    const std::string &lane = type.lanes[cell.lane].name;
    return format("[{}]{}{}", cell.element, lane.empty() ? "" : ".", lane);
}

} // namespace kernelpad
