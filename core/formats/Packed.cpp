#include "core/formats/Packed.h"

namespace kernelpad {
namespace {

/// Calls `copy(offset with padding, offset without, size)` for each stretch of values.
template<typename Copy>
void forEachStretch(const ElementType &type, std::uint64_t count, Copy copy)
{
    if (packedSize(type) == type.size) {
        copy(0, 0, count * type.size);
        return;
    }
    std::size_t packed = 0;
    for (std::uint64_t element = 0; element < count; ++element) {
        for (const Lane &lane : type.lanes) {
            copy(element * type.size + lane.offset, packed, sizeOf(lane.type));
            packed += sizeOf(lane.type);
        }
    }
}

} // namespace

std::size_t packedSize(const ElementType &type)
{
    std::size_t size = 0;
    for (const Lane &lane : type.lanes)
        size += sizeOf(lane.type);
    return size;
}

void unpack(std::string_view packed, const ElementType &type, std::byte *out)
{
    forEachStretch(type, packed.size() / packedSize(type), [&](std::size_t to, std::size_t from, std::size_t size) {
        std::memcpy(out + to, &packed[from], size);
    });
}

void appendPacked(const Buffer &buffer, std::string &out)
{
    const auto *bytes = reinterpret_cast<const char *>(buffer.bytes->data());
    out.reserve(out.size() + buffer.count() * packedSize(buffer.type));
    forEachStretch(buffer.type, buffer.count(),
                   [&](std::size_t from, std::size_t, std::size_t size) { out.append(bytes + from, size); });
}

} // namespace kernelpad
