#include "core/formats/DataFile.h"

#include "core/base/Files.h"
#include "core/base/Outcome.h"
#include "core/base/TextFile.h"
#include "core/formats/NpyHeader.h"
#include "core/formats/NpyReader.h"
#include "core/formats/Packed.h"
#include "core/formats/TextTable.h"

namespace kernelpad {
namespace {

LoadedData readText(std::string contents, const DataRequest &request)
{
    const ElementType &type = request.type;
    const std::size_t lanes = type.lanes.size();
    const TextFile file = TextFile::decode(std::move(contents));
    TableHints hints;
    if (!request.shape.empty())
        hints.valueCount = productOf(request.shape) * lanes;
    const TextTable table(file.text, hints);

    const std::uint64_t values = table.rows() * table.columns();
    const std::uint64_t size = (values + lanes - 1) / lanes * type.size;
    request.admit(size);
    const auto bytes = std::make_shared<Bytes>(size);
    table.read(
        [&, columns = table.columns()](std::uint64_t row, std::uint64_t column) {
            const std::uint64_t index = row * columns + column;
            const Lane &lane = type.lanes[index % lanes];
            return std::pair(lane.type, bytes->data() + index / lanes * type.size + lane.offset);
        },
        request.stop);

    return {{type, shapeForTable(table.rows(), table.columns(), type, request.shape), bytes}, table.notes()};
}

/// The file holds the values in the machine's byte order, without padding.
LoadedData readRaw(const std::string &contents, const DataRequest &request)
{
    const ElementType &type = request.type;
    const std::size_t packed = packedSize(type);
    if (contents.empty() || contents.size() % packed != 0) {
        fail(Status::BadInput, "its {} are not a whole number of {} elements of {} bytes",
             formatCount(contents.size(), "byte"), type.name, packed);
    }
    const std::uint64_t count = contents.size() / packed;
    const Shape shape = shapeForValues(count * type.lanes.size(), type, request.shape);
    request.admit(count * type.size);
    const auto bytes = std::make_shared<Bytes>(count * type.size);
    unpack(contents, type, bytes->data());
    return {{type, shape, bytes}};
}

/// A line for each row, or in one dimension for each element.
std::string textOf(const Buffer &buffer, char separator, const std::stop_token &stop)
{
    const std::size_t lanes = buffer.type.lanes.size();
    const std::uint64_t perLine = lanes * (buffer.shape.size() > 1 ? buffer.shape.back() : 1);
    std::string text;
    for (std::uint64_t index = 0, count = buffer.valueCount(); index < count; ++index) {
        throwIfStopped(stop);
        text += buffer.text({index / lanes, index % lanes});
        text += (index + 1) % perLine == 0 ? '\n' : separator;
    }
    return text;
}

std::string endingOf(const std::filesystem::path &path)
{
    return lowercase(path.extension().string());
}

} // namespace

LoadedData readDataFile(const std::filesystem::path &path, const DataRequest &request)
{
    std::string contents = readFile(path, availableMemory() / 3);
    return within(path.string(), [&] {
        const std::string ending = endingOf(path);
        if (isOneOf(ending, ".png .jpg .jpeg .bmp .pgm .ppm"))
            fail(Status::BadInput, "{} files are not supported; use CSV, TSV, text, .npy or raw .bin", ending);
        if (isOneOf(ending, ".npy .npz"))
            return readNpy(contents, request);
        return isOneOf(ending, ".bin .raw") ? readRaw(contents, request) : readText(std::move(contents), request);
    });
}

void checkWritableKind(const std::filesystem::path &path)
{
    if (!isOneOf(endingOf(path), ".csv .tsv .txt .npy .bin .raw"))
        fail(Status::BadInput, "{} must end in .csv, .tsv, .txt, .npy or .bin, which says how to write it",
             path.string());
}

void writeDataFile(const std::filesystem::path &path, const Buffer &buffer, const std::stop_token &stop)
{
    checkWritableKind(path);
    const std::string ending = endingOf(path);
    std::string contents = ending == ".npy" ? NpyHeader::textFor(buffer) : "";
    if (isOneOf(ending, ".csv .tsv .txt"))
        contents = textOf(buffer, ending == ".csv" ? ',' : ending == ".tsv" ? '\t' : ' ', stop);
    else
        appendPacked(buffer, contents);
    StagedFile(path, contents).commit();
}

Shape shapeForTable(std::uint64_t rows, std::uint64_t columns, const ElementType &type, const Shape &shape)
{
    const std::size_t lanes = type.lanes.size();
    if (shape.empty() && rows > 1 && columns > lanes && columns % lanes == 0)
        return {rows, columns / lanes};
    return shapeForValues(rows * columns, type, shape);
}

Shape shapeForValues(std::uint64_t values, const ElementType &type, const Shape &shape)
{
    const std::size_t lanes = type.lanes.size();
    if (!shape.empty() && (values % lanes != 0 || values / lanes != productOf(shape))) {
        fail(Status::BadInput, "{} given, but the shape {} of {} takes {}", formatCount(values, "value"),
             formatShape(shape), type.name, formatCount(productOf({productOf(shape), lanes})));
    }
    if (values % lanes != 0)
        fail(Status::BadInput, "{} given, but each {} takes {}", formatCount(values, "value"), type.name, lanes);
    return shape.empty() ? Shape{values / lanes} : shape;
}

} // namespace kernelpad
