#include "core/formats/NpyReader.h"

#include "core/base/Outcome.h"
#include "core/formats/NpyHeader.h"

#include <algorithm>
#include <deque>
#include <map>

namespace kernelpad {
namespace {

/// The file's own shape, where its items or its last dimension are the elements.
Shape shapeOf(const NpyHeader &header, const DataRequest &request)
{
    const std::size_t lanes = request.type.lanes.size();
    Shape flat =
        shapeForValues(productOf({productOf(header.shape), header.fields.size()}), request.type, request.shape);
    Shape shape = header.shape;
    if (header.fields.size() != lanes && !shape.empty() && shape.back() * header.fields.size() == lanes)
        shape.pop_back();
    while (shape.size() > 3) {
        shape[1] *= shape[0];
        shape.erase(shape.begin());
    }
    return request.shape.empty() && !shape.empty() && productOf(shape) == flat[0] ? shape : flat;
}

/// If the file has a field for each of the type's, they are matched by name, whatever their order. Returns what the
/// user should know.
std::string matchFieldsByName(NpyHeader &header, const ElementType &type)
{
    std::map<std::string_view, std::deque<NpyHeader::Field>> unused;
    for (const NpyHeader::Field &field : header.fields)
        unused[field.name].push_back(field);
    std::vector<NpyHeader::Field> matched;
    for (const Lane &lane : type.lanes) {
        // The file may have a vector, or a struct of one type, as an array.
        std::string path = withoutIndexes(lane.name);
        while (!unused.contains(path) && contains(path, "."))
            path.erase(path.rfind('.'));
        const auto found = unused.find(path);
        if (path.empty() || found == unused.end() || found->second.empty()) {
            const bool hasNames = type.isRecord && !header.fields[0].name.empty();
            return hasNames ? i18n("its fields were taken in order, since they have no '{}'", lane.name) : "";
        }
        matched.push_back(found->second.front());
        found->second.pop_front();
    }
    std::vector<std::string> leftOut;
    for (const auto &[name, fields] : unused) {
        if (fields.empty() || leftOut.size() > 8)
            continue;
        const bool isUsed = std::ranges::count(matched, name, &NpyHeader::Field::name) > 0;
        leftOut.push_back(format("{}'{}'", isUsed ? i18n("the end of ") : "", name));
    }
    header.fields = std::move(matched);
    return leftOut.empty() ? "" : i18n("{} has no place for {}", type.name, shortened(join(leftOut, ", "), 200));
}

NpyHeader headerOf(const ByteSource &file)
{
    std::string start(std::min(file.size, NpyHeader::longest), '\0');
    file.read(0, std::as_writable_bytes(std::span(start)));
    return NpyHeader::parse(start, file.size);
}

/// No image has three channels, so RGB gets an alpha that is opaque.
LoadedData readTriplesAsPixels(const ByteSource &file, const NpyHeader &header, DataRequest request)
{
    const ElementType pixel = request.type;
    const Lane alpha = pixel.lanes[pixel.laneNamed("a").value_or(3)];
    std::erase(request.type.lanes, alpha);
    request.preview = nullptr;
    LoadedData loaded = readArray(file, header, shapeOf(header, request), request);
    loaded.buffer.type = pixel;
    std::byte *bytes = std::const_pointer_cast<Bytes>(loaded.buffer.bytes)->data(); // No one else has seen them yet.
    for (std::uint64_t element = 0, count = loaded.buffer.count(); element < count; ++element)
        store(alpha.type, pixel.isNormalized ? fullScaleOf(alpha.type) : 1.0,
              bytes + element * pixel.size + alpha.offset);
    return loaded;
}

} // namespace

LoadedData readNpy(const ByteSource &file, const DataRequest &request)
{
    NpyHeader header = headerOf(file);
    const std::uint64_t rowLength =
        header.fields.size() * (header.shape.size() > 1 && header.fields.size() == 1 ? header.shape.back() : 1);
    if (request.isImage && request.type.lanes.size() == 4 && rowLength == 3)
        return readTriplesAsPixels(file, header, request);
    const std::string note = matchFieldsByName(header, request.type);
    LoadedData loaded = readArray(file, header, shapeOf(header, request), request);
    loaded.addNote(note);
    if (header.fields.size() != request.type.lanes.size())
        loaded.addNote(noteOnRows(rowLength, request.type));
    return loaded;
}

std::optional<ElementType> pixelOfNpy(const ByteSource &file, std::size_t dimensions)
{
    const NpyHeader header = headerOf(file);
    const std::size_t rank = header.shape.size();
    const std::uint64_t channels = header.fields.size() * (rank == dimensions + 1 ? header.shape.back() : 1);
    if (rank < dimensions || rank > dimensions + 1 || channels > 4)
        return {};
    return ElementType::of(header.fields[0].type, channels == 3 ? 4 : channels);
}

LoadedData readNpy(std::string_view file, const DataRequest &request)
{
    DataRequest withoutPreview = request;
    withoutPreview.preview = nullptr; // A preview would outlive the bytes.
    return readNpy(ByteSource::of(file), withoutPreview);
}

} // namespace kernelpad
