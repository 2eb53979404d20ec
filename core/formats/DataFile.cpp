#include "core/formats/DataFile.h"

#include "core/base/Files.h"
#include "core/base/Outcome.h"
#include "core/base/TextFile.h"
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
    std::size_t packed = 0;
    for (const Lane &lane : type.lanes)
        packed += sizeOf(lane.type);
    if (contents.empty() || contents.size() % packed != 0) {
        fail(Status::BadInput, "its {} are not a whole number of {} elements of {} bytes",
             formatCount(contents.size(), "byte"), type.name, packed);
    }
    const std::uint64_t count = contents.size() / packed;
    const Shape shape = shapeForValues(count * type.lanes.size(), type, request.shape);
    request.admit(count * type.size);
    const auto bytes = std::make_shared<Bytes>(count * type.size);
    const char *in = contents.data();
    for (std::uint64_t element = 0; element < count; ++element) {
        for (const Lane &lane : type.lanes) {
            std::memcpy(bytes->data() + element * type.size + lane.offset, in, sizeOf(lane.type));
            in += sizeOf(lane.type);
        }
    }
    return {{type, shape, bytes}};
}

} // namespace

LoadedData readDataFile(const std::filesystem::path &path, const DataRequest &request)
{
    std::string contents = readFile(path, availableMemory() / 3);
    return within(path.string(), [&] {
        const std::string ending = lowercase(path.extension().string());
        if (isOneOf(ending, ".npy .png .jpg .jpeg .bmp .pgm .ppm"))
            fail(Status::BadInput, "{} files are not supported; use CSV, TSV, text or raw .bin", ending);
        return isOneOf(ending, ".bin .raw") ? readRaw(contents, request) : readText(std::move(contents), request);
    });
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
