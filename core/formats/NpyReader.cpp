#include "core/formats/NpyReader.h"

#include "core/base/Outcome.h"
#include "core/formats/NpyHeader.h"
#include "core/formats/Packed.h"

#include <algorithm>
#include <array>

namespace kernelpad {
namespace {

/// The file's own shape, where its items or its last dimension are the elements.
Shape shapeOf(const NpyHeader &header, const DataRequest &request)
{
    const std::size_t lanes = request.type.lanes.size();
    Shape flat = shapeForValues(productOf(header.shape) * header.fields.size(), request.type, request.shape);
    Shape shape = header.shape;
    if (header.fields.size() != lanes && !shape.empty() && shape.back() * header.fields.size() == lanes)
        shape.pop_back();
    while (shape.size() > 3) {
        shape[1] *= shape[0];
        shape.erase(shape.begin());
    }
    return request.shape.empty() && !shape.empty() && productOf(shape) == flat[0] ? shape : flat;
}

/// Where the item that is `index`th in C order is in the file.
std::uint64_t positionOf(std::uint64_t index, const NpyHeader &header)
{
    if (!header.isFortranOrder)
        return index;
    std::uint64_t position = 0;
    for (auto size = header.shape.rbegin(); size != header.shape.rend(); ++size) {
        position = position * *size + index % *size;
        index /= *size;
    }
    return position;
}

Number numberAt(const char *item, const NpyHeader::Field &field)
{
    std::array<std::byte, sizeof(double)> bytes{};
    const std::size_t size = sizeOf(field.type);
    std::memcpy(bytes.data(), item + field.offset, size);
    if (field.isBigEndian)
        std::ranges::reverse(std::span(bytes).first(std::min(size, bytes.size())));
    return load(field.type, bytes.data());
}

bool needsNoConversion(const NpyHeader &header, const ElementType &type)
{
    const ScalarType scalar = type.lanes[0].type;
    const auto isPlain = [=](const NpyHeader::Field &field) { return field.type == scalar && !field.isBigEndian; };
    return !header.isFortranOrder && std::ranges::all_of(header.fields, isPlain)
           && header.itemSize == header.fields.size() * sizeOf(scalar)
           && std::ranges::all_of(type.lanes, [=](const Lane &lane) { return lane.type == scalar; });
}

bool isSameValue(const Number &a, const Number &b)
{
    const auto exact = [](auto value) { return static_cast<long double>(value); };
    return std::visit(exact, a) == std::visit(exact, b) || std::isnan(toDouble(a));
}

} // namespace

LoadedData readNpy(std::string_view file, const DataRequest &request)
{
    const NpyHeader header = NpyHeader::parse(file);
    const ElementType &type = request.type;
    LoadedData loaded{{type, shapeOf(header, request)}};
    const Buffer &buffer = loaded.buffer;
    request.admit(buffer.count() * type.size);
    const auto bytes = std::make_shared<Bytes>(buffer.count() * type.size);
    loaded.buffer.bytes = bytes;
    if (needsNoConversion(header, type)) {
        unpack(header.data, type, bytes->data());
        return loaded;
    }

    std::uint64_t rounded = 0;
    for (std::uint64_t index = 0, count = buffer.valueCount(); index < count; ++index) {
        throwIfStopped(request.stop);
        const char *item = &header.data[positionOf(index / header.fields.size(), header) * header.itemSize];
        const Number number = numberAt(item, header.fields[index % header.fields.size()]);
        const Cell cell{index / type.lanes.size(), index % type.lanes.size()};
        try {
            store(type.lanes[cell.lane].type, number, bytes->data() + buffer.offsetOf(cell));
        } catch (const Error &error) {
            throw error.within("element " + buffer.subscript(cell));
        }
        rounded += isSameValue(number, buffer.at(cell)) ? 0 : 1;
    }
    if (rounded > 0)
        loaded.notes.push_back(format("{} of {} lost precision as {}", formatCount(rounded),
                                      formatCount(buffer.valueCount(), "value"), type.name));
    return loaded;
}

} // namespace kernelpad
