#include "core/formats/Packed.h"

#include "core/base/Outcome.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::size_t bytesAtOnce = 1 << 22;

} // namespace

std::size_t packedSize(const ElementType &type)
{
    std::size_t size = 0;
    for (const Lane &lane : type.lanes)
        size += sizeOf(lane.type);
    return size;
}

void writePacked(const Buffer &buffer, const StagedFile::Sink &sink, const std::stop_token &stop,
                 const Progress &progress)
{
    const ElementType &type = buffer.type;
    const bool hasPadding = packedSize(type) != type.size;
    const std::string_view all(reinterpret_cast<const char *>(buffer.bytes->data()), buffer.count() * type.size);
    const std::size_t step = std::max<std::size_t>(1, bytesAtOnce / type.size) * type.size;
    std::string packed;
    for (std::size_t start = 0; start < all.size(); start += step) {
        throwIfStopped(stop);
        if (progress)
            progress(double(start) / double(all.size()));
        const std::string_view piece = all.substr(start, step);
        packed.clear();
        for (std::size_t element = 0; hasPadding && element < piece.size(); element += type.size) {
            for (const Lane &lane : type.lanes)
                packed += piece.substr(element + lane.offset, sizeOf(lane.type));
        }
        sink(hasPadding ? packed : piece);
    }
}

} // namespace kernelpad
