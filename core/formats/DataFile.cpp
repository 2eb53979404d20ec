#include "core/formats/DataFile.h"

#include "core/base/Files.h"
#include "core/base/Outcome.h"
#include "core/formats/NpyHeader.h"
#include "core/formats/NpyReader.h"
#include "core/formats/NpzReader.h"
#include "core/formats/Packed.h"
#include "core/formats/PictureFile.h"
#include "core/formats/TableFile.h"

namespace kernelpad {
namespace {

LoadedData readAs(const std::string &ending, const ByteSource &file, const DataRequest &request)
{
    if (ending == ".npy")
        return readNpy(file, request);
    if (isOneOf(ending, ".bin .raw"))
        return readRaw(file, request);
    if (file.size > availableMemory() / 3)
        fail(Status::Refused, "its {} are too many to read into this computer's memory; a .npy file needs less memory",
             formatBytes(double(file.size)));
    Bytes bytes(file.size);
    Pieces(file.size, 1 << 23).run(request.stop, {}, [&](std::uint64_t first, std::uint64_t count, std::size_t) {
        file.read(first, {bytes.data() + first, count});
    });
    const std::string_view contents(reinterpret_cast<const char *>(bytes.data()), bytes.size());
    return isOneOf(ending, pictureEndings) ? readPicture(contents, request) : readTable(contents, request);
}

std::string endingOf(const std::filesystem::path &path)
{
    return lowercase(path.extension().string());
}

} // namespace

LoadedData readDataFile(const std::filesystem::path &path, const DataRequest &request)
{
    if (isNpzPath(path)) {
        const std::string npy = npyInNpz(path, request.array, request.usualArray, request.stop);
        return within(path.string(), [&] { return readNpy(npy, request); });
    }
    const auto file = std::make_shared<const InputFile>(path); // A preview may outlive this call.
    return within(path.string(), [&] {
        LoadedData loaded = readAs(endingOf(path), {file->size(), std::bind_front(&InputFile::read, file)}, request);
        if (file->hasChanged())
            fail(Status::BadInput, "it changed while it was read; run again once it is written");
        return loaded;
    });
}

std::optional<ElementType> pixelOfFile(const std::filesystem::path &path, const DataRequest &request,
                                       std::size_t dimensions)
{
    std::optional<ElementType> pixel;
    attempt([&] {
        if (isNpzPath(path)) {
            pixel = pixelOfNpy(ByteSource::of(npyInNpz(path, request.array, request.usualArray)), dimensions);
        } else if (endingOf(path) == ".npy") {
            const InputFile file(path);
            pixel = pixelOfNpy({file.size(), std::bind_front(&InputFile::read, &file)}, dimensions);
        }
    });
    return pixel;
}

bool isPicturePath(const std::filesystem::path &path)
{
    return isOneOf(endingOf(path), pictureEndings);
}

void checkWritableKind(const std::filesystem::path &path)
{
    if (!isOneOf(endingOf(path), dataEndings))
        fail(Status::BadInput,
             "{} must end in .csv, .tsv, .txt, .npy, .bin, .png, .jpg, .bmp, .pgm or .ppm, which says how to write it",
             path.string());
}

std::vector<std::string> writeDataFile(const std::filesystem::path &path, const Buffer &buffer,
                                       const std::stop_token &stop, const Progress &progress)
{
    checkWritableKind(path);
    const std::string ending = endingOf(path);
    std::vector<std::string> notes;
    StagedFile(path, [&](const StagedFile::Sink &sink) {
        if (isOneOf(ending, pictureEndings)) {
            sink(within(path.string(), [&] { return encodePicture(buffer, ending, notes, stop); }));
        } else if (isOneOf(ending, ".csv .tsv .txt")) {
            notes = writeTable(buffer, ending == ".csv" ? ',' : ending == ".tsv" ? '\t' : ' ', sink, stop, progress);
        } else {
            sink(ending == ".npy" ? NpyHeader::textFor(buffer) : "");
            writePacked(buffer, sink, stop, progress);
        }
    }).commit();
    return notes;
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

std::string noteOnRows(std::uint64_t columns, const ElementType &type)
{
    const std::size_t lanes = type.lanes.size();
    if (columns % lanes == 0 || columns == 1)
        return {};
    return i18n("its rows have {}, and each {} takes {}, so elements run on from row to row",
                formatCount(columns, "value"), type.name, lanes);
}

} // namespace kernelpad
