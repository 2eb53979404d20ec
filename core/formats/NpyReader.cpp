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
        auto &candidates = unused[lane.field()];
        if (lane.field().empty() || candidates.empty()) {
            const bool hasNames = type.isRecord && !header.fields[0].name.empty();
            return hasNames ? format("its fields were taken in order, since they have no '{}'", lane.name) : "";
        }
        matched.push_back(candidates.front());
        candidates.pop_front();
    }
    std::vector<std::string> leftOut;
    for (const auto &[name, fields] : unused) {
        const bool isUsed = std::ranges::count(matched, name, &NpyHeader::Field::name) > 0;
        if (!fields.empty())
            leftOut.push_back(format("{}'{}'", isUsed ? "the end of " : "", name));
    }
    header.fields = std::move(matched);
    return leftOut.empty() ? "" : format("{} has no place for {}", type.name, shortened(join(leftOut, ", "), 200));
}

} // namespace

LoadedData readNpy(const ByteSource &file, const DataRequest &request)
{
    std::string start(std::min(file.size, NpyHeader::longest), '\0');
    file.read(0, std::as_writable_bytes(std::span(start)));
    NpyHeader header = NpyHeader::parse(start, file.size);
    const std::string note = matchFieldsByName(header, request.type);
    LoadedData loaded = readArray(file, header, shapeOf(header, request), request);
    if (!note.empty())
        loaded.notes.push_back(note);
    return loaded;
}

LoadedData readNpy(std::string_view file, const DataRequest &request)
{
    return readNpy(ByteSource::of(file), request);
}

} // namespace kernelpad
