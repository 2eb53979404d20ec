#include "core/formats/TableFile.h"

#include "core/base/Outcome.h"
#include "core/formats/NumberText.h"
#include "core/formats/TextFile.h"
#include "core/formats/TextTable.h"

#include <algorithm>
#include <array>
#include <map>

namespace kernelpad {
namespace {

constexpr std::uint64_t valuesAtOnce = 1 << 16;

/// The type with its lanes in the order of the header, if that names each of them once.
std::optional<ElementType> inOrderOf(const std::vector<std::string_view> &header, const ElementType &type)
{
    std::map<std::string_view, const Lane *> unused;
    for (const Lane &lane : type.lanes)
        unused[lane.name] = &lane;
    ElementType ordered{type.name, type.size};
    for (const std::string_view name : header) {
        const auto lane = unused.extract(name);
        if (!lane)
            return {};
        ordered.lanes.push_back(*lane.mapped());
    }
    return unused.empty() ? std::optional(ordered) : std::nullopt;
}

/// Whether the cell holds another NaN than the one that "nan" is read as.
bool isOtherNan(const Buffer &buffer, Cell cell)
{
    const ScalarType type = buffer.type.lanes[cell.lane].type;
    std::array<std::byte, sizeof(double)> plain{};
    store(type, double(NAN), plain.data());
    return std::memcmp(plain.data(), buffer.bytes->data() + buffer.offsetOf(cell), sizeOf(type)) != 0;
}

} // namespace

LoadedData readTable(std::string_view contents, const DataRequest &request)
{
    const ElementType &type = request.type;
    const std::size_t lanes = type.lanes.size();
    const auto decoded =
        TextFile::isPlain(contents) ? std::nullopt : std::optional(TextFile::decode(std::string(contents)));
    const std::string_view text = decoded ? std::string_view(decoded->text) : contents;
    TableHints hints;
    if (!request.shape.empty())
        hints.valueCount = productOf(request.shape) * lanes;
    const TextTable table(text, hints);

    const std::uint64_t values = table.rows() * table.columns();
    if (values > text.size()) // Only ragged rows could claim so many, and reading names the first.
        table.read([room = std::array<std::byte, 8>()](
                       auto, auto) mutable { return std::pair(ScalarType::Double, room.data()); },
                   request.stop);
    // Fields of one struct that ran on into the next row would more likely be a wrong file than meant.
    if (type.isRecord && table.columns() % lanes != 0 && lanes % table.columns() != 0) {
        fail(Status::BadInput, "its rows have {}, and {} has {} fields", formatCount(table.columns(), "column"),
             type.name, lanes);
    }
    const std::uint64_t size = (values + lanes - 1) / lanes * type.size;
    request.admit(size);
    const auto bytes = std::make_shared<Bytes>(size);
    const auto ordered = inOrderOf(table.header(), type);
    const std::string loss = table.readInto(ordered.value_or(type), bytes->data(), request.stop, request.progress);

    LoadedData loaded{{type, shapeForTable(table.rows(), table.columns(), type, request.shape), bytes}};
    loaded.notes = table.notes(ordered.has_value());
    if (!ordered && type.isRecord && !table.header().empty())
        loaded.notes.push_back(
            i18n("the columns were taken in order, since the header does not name the fields of {}", type.name));
    if (request.isImage && request.shape.empty() && lanes > 1)
        loaded.notes.push_back(
            i18n("read as {} values for each pixel; for one value per pixel, put float in front", lanes));
    loaded.addNote(noteOnRows(table.columns(), type));
    loaded.addNote(loss);
    return loaded;
}

std::vector<std::string> writeTable(const Buffer &buffer, char separator, const StagedFile::Sink &sink,
                                    const std::stop_token &stop, const Progress &progress)
{
    const std::size_t lanes = buffer.type.lanes.size();
    const std::uint64_t perLine = lanes * (buffer.shape.size() > 1 ? buffer.shape.back() : 1);
    std::string text;
    const auto isWord = [](const Lane &lane) { return isNameStart(lane.name[0]) && !isNumberText(lane.name); };
    if (buffer.type.isRecord && perLine == lanes && std::ranges::all_of(buffer.type.lanes, isWord)) {
        for (const Lane &lane : buffer.type.lanes)
            text += lane.name + (&lane == &buffer.type.lanes.back() ? '\n' : separator);
    }

    std::uint64_t otherNans = 0;
    for (std::uint64_t index = 0, count = buffer.valueCount(); index < count; ++index) {
        const Cell cell{index / lanes, index % lanes};
        const std::string number = buffer.text(cell);
        otherNans += number == "nan" && isOtherNan(buffer, cell) ? 1 : 0;
        text.append(number).push_back((index + 1) % perLine == 0 ? '\n' : separator);
        if ((index + 1) % valuesAtOnce == 0) {
            throwIfStopped(stop);
            sink(std::exchange(text, {}));
            if (progress)
                progress(double(index) / double(count));
        }
    }
    sink(text);
    if (otherNans == 0)
        return {};
    return {i18n("{} lost the bits that tell one NaN from another; .npy and .bin keep them",
                 formatCount(otherNans, "value"))};
}

} // namespace kernelpad
