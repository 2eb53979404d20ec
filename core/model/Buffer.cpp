#include "core/model/Buffer.h"

#include "core/base/Text.h"

#include <algorithm>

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

std::vector<std::string> textsOf(const std::vector<std::uint64_t> &sizes)
{
    std::vector<std::string> texts;
    texts.reserve(sizes.size());
    for (const std::uint64_t size : sizes)
        texts.push_back(std::to_string(size));
    return texts;
}

bool Buffer::sameAt(Cell cell, const Buffer &other) const
{
    const std::size_t offset = offsetOf(cell);
    return std::memcmp(bytes->data() + offset, other.bytes->data() + offset, sizeOf(type.lanes[cell.lane].type)) == 0;
}

bool Buffer::isLike(const Buffer &other) const
{
    const auto place = [](const Lane &lane) { return std::pair(lane.type, lane.offset); };
    return count() == other.count() && type.size == other.type.size
           && std::ranges::equal(type.lanes, other.type.lanes, {}, place, place);
}

std::string Buffer::subscript(Cell cell) const
{
    return format("[{}]{}", cell.element, type.lanes[cell.lane].suffix());
}

Buffer withChannelsAsLanes(const Buffer &buffer)
{
    const Shape &shape = buffer.shape;
    if (buffer.type.lanes.size() != 1 || buffer.type.isRecord || shape.size() != 3 || shape[2] < 3 || shape[2] > 4)
        return buffer;
    Buffer pixels{buffer.type, {shape[0], shape[1]}, buffer.bytes};
    pixels.type.size *= shape[2];
    pixels.type.lanes.clear();
    for (std::size_t channel = 0; channel < shape[2]; ++channel)
        pixels.type.lanes.push_back({{"rgba"[channel]}, buffer.type.lanes[0].type, channel * buffer.type.size});
    return pixels;
}

} // namespace kernelpad
